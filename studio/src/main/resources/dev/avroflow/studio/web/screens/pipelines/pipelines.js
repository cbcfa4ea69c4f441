// The screen of pipelines: a list of the folder's, or one of them.
import { call, useCall } from '../../lib/api.js';
import { go, link } from '../../lib/router.js';
import { Fragment, h, useState } from '../../lib/view.js';
import { Button, Empty, Failure, Icon, Loading, ScreenHeader, pickLocation, promptDialog, useDocument } from '../../ui/index.js';
import { Editor } from './editor.js';

/** Locations are relative to the file, so a pipeline is given its place first. */
async function create() {
  const source = await pickLocation({ title: 'Choose the source' });
  let question = { title: 'New pipeline', label: 'File name', hint: 'A path within the folder.', value: 'pipeline.yaml', action: 'Create' };
  for (let path = source && await promptDialog(question); path; path = await promptDialog(question)) {
    try {
      const { text } = await call('pipeline/new', { path, source });
      await call('file/save', { path, text, version: null });
      go('pipelines', { path });
      return;
    } catch (error) {
      question = { ...question, value: path, error };
    }
  }
}

function Listing() {
  const { data, error, reload } = useCall('file/find', { kind: 'pipeline' });
  const button = h(Button, { icon: 'plus', kind: 'primary', onClick: create }, 'New pipeline');
  if (error) return h(Failure, { error, onRetry: reload });
  if (!data) return h(Loading);
  if (data.length === 0) {
    return h(Empty, { icon: 'pipeline', title: 'This folder has no pipelines yet', actions: button },
      'A pipeline reads a source, takes it through steps and writes targets. It is a YAML file that the command line runs too.');
  }
  return h(Fragment,
    h(ScreenHeader, { icon: 'pipeline', title: 'Pipelines', subtitle: 'The YAML files of this folder' }, button),
    h('ul.pipeline-list.scroll', data.map((path) => h('li',
      h('a.card', { href: link('pipelines', { path }) }, h('span.emblem', h(Icon, { name: 'pipeline' })), h('span.truncate', { title: path }, path))))));
}

function Opened({ path }) {
  const file = useDocument(path, { keepsFolder: true });
  const [read, setRead] = useState(null);
  if (file.document && read === null) setRead(file.document.text);
  const cleaned = useCall(read === null ? null : 'pipeline/edit', { path, text: read, edit: { op: 'text', settings: read } });
  const error = file.error ?? cleaned.error;
  if (error) {
    return h(Failure, { title: 'The pipeline cannot be opened', error, actions: h(Button, { href: link('pipelines') }, 'All pipelines') });
  }
  return cleaned.data && file.document ? h(Editor, { file, startText: cleaned.data.text }) : h(Loading);
}

export const Pipelines = ({ params: { path } }) => (path ? h(Opened, { key: path, path }) : h(Listing));
