import { call, useCall } from '../lib/api.js';
import { useLayoutEffect, useState } from '../lib/view.js';
import { promptDialog } from './dialog.js';
import { toast } from './toast.js';

const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);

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
    const other = await promptDialog({ title: 'Save under another name', label: 'File name', value: path, error, action: 'Save' });
    return other && saveOrRename(other, text, other === path ? version : null, folder);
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
    const name = document?.path ?? await promptDialog({
      title: 'Save', label: 'File name', hint: 'A path within the folder.', value: suggestedName, action: 'Save',
    });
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
