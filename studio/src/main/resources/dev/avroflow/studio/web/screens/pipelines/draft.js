// A pipeline's text while it is edited.
import { call, useCall } from '../../lib/api.js';
import { useHistory } from '../../lib/history.js';
import { report } from '../../ui/editing.js';

/** The edits after which another part is selected. */
const SELECTING = ['add', 'move', 'remove'];

/** The history of a pipeline's text, with the edits that the server knows. */
export function useDraft(path, startText) {
  const history = useHistory(startText);
  const tryEdit = (edit) => history.change(async (text) => {
    const result = await call('pipeline/edit', { path, text, edit });
    return SELECTING.includes(edit.op) ? result : { text: result.text };
  });
  return { ...history, path, tryEdit, edit: (edit) => tryEdit(edit).catch(report) };
}

/** What the engine makes of a draft: the diagram, and the selected part's form and rows. */
export function useView({ path, text, node, busy }) {
  const view = useCall('pipeline/view', { path, text, node });
  const resample = () => call('pipeline/resample').then(view.reload, view.reload);
  return { ...view, loading: view.loading || busy, resample };
}
