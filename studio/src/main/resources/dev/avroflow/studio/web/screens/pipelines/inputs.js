// The inputs of the forms that the server describes.
import { h, useId, useLayoutEffect, useRef } from '../../lib/view.js';
import { Button, Checkbox, Field, Select, TextArea, TextInput, pickLocation } from '../../ui/index.js';

/** The characters that two inputs show beside each other. Longer texts get a line each. */
const SIDE_BY_SIDE = { first: 14, second: 21 };

const Offers = ({ id, texts }) => texts?.length > 0 && h('datalist', { id }, texts.map((value) => h('option', { value })));

function Note({ error, help }) {
  return (error || help) && h('p', { class: error ? 'error' : 'hint' }, error || help);
}

/** Rows of texts. onDone is called when a row is left or removed. */
function Rows({ field, value, error, onValue, onDone }) {
  const id = useId();
  const ref = useRef();
  const added = useRef(false);
  const rows = value.length > 0 ? value : [[]];

  useLayoutEffect(() => {
    if (added.current) [...ref.current.querySelectorAll('input')].at(-field.columns.length).focus();
    added.current = false;
  });

  const setCell = (row, column, text) =>
    onValue(rows.with(row, field.columns.map((_, at) => (at === column ? text : rows[row][at] ?? ''))));
  const add = () => {
    added.current = true;
    onValue([...rows, []]);
  };
  const remove = (row) => {
    const rest = rows.toSpliced(row, 1);
    onValue(rest);
    onDone(rest);
    ref.current.querySelector('.add-row').focus();
  };

  const drawRow = (cells, row) => h('div.form-row', {
    class: { long: cells[0]?.length > SIDE_BY_SIDE.first || cells[1]?.length > SIDE_BY_SIDE.second },
    onFocusOut: (event) => event.currentTarget.contains(event.relatedTarget) || onDone(),
  },
  field.columns.map((heading, column) => h(TextInput, {
    value: cells[column],
    mono: true,
    placeholder: heading,
    title: cells[column],
    list: `${id}-${column}`,
    'aria-label': `${heading} ${row + 1}`,
    onValue: (text) => setCell(row, column, text),
  })),
  h(Button, { icon: 'close', label: `Remove row ${row + 1}`, kind: 'ghost', small: true, onClick: () => remove(row) }));

  return h('div.field.form-rows', { ref, role: 'group', 'aria-labelledby': id },
    h('label', { id }, field.label),
    rows.map(drawRow),
    h(Button, { class: 'add-row', icon: 'plus', kind: 'ghost', small: true, 'aria-label': `Add to ${field.label}`, onClick: add }, 'Add'),
    field.offers.map((texts, column) => h(Offers, { id: `${id}-${column}`, texts })),
    h(Note, { error, help: field.help }));
}

/** The input for a field. onValue hears of each keystroke; onDone(value?) of the moment when a value is complete. */
export function FormInput({ field, value, error, target, onValue, onDone = () => {} }) {
  const id = useId();
  const choose = (chosen) => {
    onValue(chosen);
    onDone(chosen);
  };
  const labelled = (...control) => h(Field, { label: field.label, hint: field.help, error }, ...control);
  const typed = { value, onValue, mono: true, onFocusOut: () => onDone() };

  switch (field.shape) {
    case 'flag':
      return h('div.field', h(Checkbox, { checked: value, onValue: choose, label: field.label }), h(Note, { error, help: field.help }));
    case 'choice': {
      const options = [...new Set([...(field.optional ? [''] : []), ...field.offers[0], value])];
      return labelled(h(Select, { value, options: options.map((text) => text || { value: '', label: '–' }), onValue: choose }));
    }
    case 'code':
    case 'yaml':
      return labelled(h(TextArea, { ...typed, rows: Math.min(12, Math.max(3, value.split('\n').length)), wrap: field.shape === 'yaml' ? 'off' : 'soft' }));
    case 'location':
    case 'schema': {
      const accept = field.shape === 'schema' ? 'schema' : 'data';
      const browse = async () => {
        const picked = await pickLocation({ title: `Choose a ${field.shape}`, accept, target: target && accept === 'data' });
        if (picked) choose(picked);
      };
      return labelled(h('div.form-row',
        h(TextInput, { ...typed, value: value.location ?? value }),
        h(Button, { icon: 'folder', label: `Browse for a ${field.shape}`, onClick: browse })));
    }
    case 'text':
      return labelled(h(TextInput, { ...typed, list: `${id}-offers` }), h(Offers, { id: `${id}-offers`, texts: field.offers[0] }));
    default:
      return h(Rows, { field, value, error, onValue, onDone });
  }
}
