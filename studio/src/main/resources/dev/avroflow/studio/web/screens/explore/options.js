import { call, useCall } from '../../lib/api.js';
import { h, useState } from '../../lib/view.js';
import { ask, dialogActions } from '../../ui/dialog.js';
import { Dialog, Loading, Notice } from '../../ui/index.js';
import { FormInput } from '../pipelines/inputs.js';

function Options({ source, onAnswer }) {
  const [entered, setEntered] = useState({});
  const [refusal, setRefusal] = useState();
  // The format decides which options there are. One that is filled in stays, so that it can be emptied.
  const { data, error } = useCall('source/options', { source, entered }, { delay: 100 });
  const onSubmit = () => call('source/options', { source, entered }).then((answer) => onAnswer(answer.source), setRefusal);
  const onCancel = () => onAnswer(null);
  const problem = refusal ?? error;
  const actions = dialogActions({ onCancel, action: 'Read' });
  return h(Dialog, { title: 'Options for reading', wide: true, onClose: onCancel, onSubmit, actions },
    problem && h(Notice, { tone: 'bad' }, problem.message),
    !data && !problem && h(Loading),
    h('div.read-options', data?.fields.map((field) => h(FormInput, {
      key: field.key,
      field: { ...field, optional: true },
      value: entered[field.key]?.value ?? field.value,
      onValue: (value) => setEntered((before) => ({ ...before, [field.key]: { shape: field.shape, value } })),
    }))));
}

/** Has the user change a source's options, and gives the new source or null. */
export const askOptions = (source) => ask(Options, { source });
