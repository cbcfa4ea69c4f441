import { call, useCall } from '../lib/api.js';
import { useLayoutEffect, useState } from '../lib/view.js';
import { promptDialog } from './dialog.js';
import { toast } from './toast.js';

const EXTENSION = /\.(avsc|json|ya?ml)$/i;

const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);

/** Asks for a file's name. One without an extension gets that of the suggestion, by which the file is listed. */
export async function askFileName(question) {
  const name = await promptDialog({ label: 'File name', hint: 'A path within the folder.', action: 'Save', ...question });
  return name && (EXTENSION.test(name) || name.endsWith('/') ? name : name + (EXTENSION.exec(question.value)?.[0] ?? ''));
}

/** Saves, and asks for another name for as long as the file is not the one that was read. Null if nothing is saved. */
async function saveOrRename(path, text, version, folder) {
  try {
    if (folder !== null && folderOf(path) !== folder) {
      throw new Error(`Its locations are relative to ${folder || 'the top folder'}, so it must be saved there.`);
    }
    const saved = await call('file/save', { path, text, version });
    toast(`Saved ${path}`);
    return saved;
  } catch (error) {
    if (error.kind === 'offline') {
      toast(error.message, 'bad');
      return null;
    }
    const other = await askFileName({ title: 'Save under another name', value: path, error });
    // Without a version it can only create a file, which also brings back one that was removed.
    return other && saveOrRename(other, text, other === path && error.kind !== 'conflict' ? version : null, folder);
  }
}

/**
 * A text file of the workspace, or a new one while the path is null. A save may give it another path, though with
 * keepsFolder, for a text that names files from where it lies, only in the same folder.
 */
export function useDocument(path, { keepsFolder = false } = {}) {
  const { data, error, loading, reload } = useCall(path ? 'file/read' : null, { path });
  const [last, setLast] = useState(null);
  // What was saved stands for the path that was open and for its own, until another is opened.
  useLayoutEffect(() => setLast((held) => (held && held.saved.path === path ? { saved: held.saved, opened: path } : null)), [path]);
  const isSaved = last && [last.opened, last.saved.path].includes(path);
  const document = isSaved ? last.saved : (loading ? undefined : data);

  const save = async (text, suggestedName = '') => {
    const name = document?.path ?? await askFileName({ title: 'Save', value: suggestedName });
    const saved = name && await saveOrRename(name, text, document?.version ?? null, keepsFolder ? folderOf(path ?? '') : null);
    if (saved) setLast({ saved, opened: path });
    return saved;
  };
  const readAgain = () => {
    setLast(null);
    reload();
  };
  return { document, error, save, reload: readAgain };
}
