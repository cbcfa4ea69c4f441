// The mapping screen: where a mapping starts.
import { useCall } from '../../lib/api.js';
import { go, link } from '../../lib/router.js';
import { h } from '../../lib/view.js';
import { StartPage, useOpening } from '../../ui/editing.js';
import { Button, Failure, Loading, pickLocation } from '../../ui/index.js';
import { usePipelineFile } from '../pipelines/draft.js';
import { NEW_PATH, Workbench } from './workbench.js';

async function chooseSource() {
  const source = await pickLocation({ title: 'Choose the source' });
  if (source) go('mapping', { source });
}

function Start() {
  return h(StartPage, {
    screen: 'mapping',
    kind: 'pipeline',
    filesTitle: 'Pipelines in this folder',
    icon: 'mapping',
    title: 'Draw a mapping',
    actions: h(Button, { icon: 'plus', kind: 'primary', onClick: chooseSource }, 'Choose a source'),
  }, 'Spread nested records over tables, or join tables into nested Avro. The result is a pipeline file.');
}

function Opened({ params: { path, source }, onSaved }) {
  const file = usePipelineFile(path ?? null);
  const fresh = useCall(path ? null : 'pipeline/new', { path: NEW_PATH, source });
  const error = file.error ?? fresh.error;
  const start = path ? file.startText : fresh.data?.text;
  if (error) return h(Failure, { title: 'The mapping cannot be opened', error, actions: h(Button, { href: link('mapping') }, 'Choose another') });
  return start === undefined ? h(Loading) : h(Workbench, { start, file, onSaved });
}

export function Mapping({ params: given }) {
  const { key, params, savedAs } = useOpening('mapping', given);
  return params.path || params.source ? h(Opened, { key, params, onSaved: savedAs }) : h(Start);
}
