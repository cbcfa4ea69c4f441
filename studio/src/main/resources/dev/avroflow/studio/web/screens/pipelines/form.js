// The form of the selected part. A value goes into the pipeline when its input is left, or on Enter.
import { useUnsavedGuard } from '../../lib/router.js';
import { Fragment, h, useLayoutEffect, useRef, useState } from '../../lib/view.js';
import { Button, Notice } from '../../ui/index.js';
import { Explanation } from './explanation.js';
import { FormInput } from './inputs.js';

function LiveField({ field, node, draft, problem, settled }) {
  const ref = useRef();
  /** What the user has put in, until the server's value has caught up with it. */
  const [own, setOwn] = useState(null);
  const [refusal, setRefusal] = useState(null);
  const unsent = useRef(null);
  const isRows = Array.isArray(field.value);
  useUnsavedGuard(Boolean(unsent.current || refusal));

  // Rows that are being filled in stay as they are: the server leaves out those that are still empty.
  useLayoutEffect(() => {
    if (settled && !unsent.current && !refusal && !(isRows && ref.current.contains(document.activeElement))) setOwn(null);
  }, [settled, field]);

  const onValue = (value) => {
    unsent.current = { value };
    setOwn({ value });
  };
  const onDone = () => {
    if (!unsent.current) return;
    const edit = { op: 'field', node: field.node ?? node.id, key: field.key, shape: field.shape, settings: unsent.current.value };
    unsent.current = null;
    setRefusal(null);
    draft.tryEdit(edit).catch((failure) => setRefusal(failure.message));
  };
  const onKeyDown = (event) => {
    if (event.key === 'Enter' && (event.target.matches('input') || event.ctrlKey || event.metaKey)) onDone();
  };

  return h('div', { ref, onKeyDown }, h(FormInput, {
    field: { ...field, optional: true },
    value: own ? own.value : field.value,
    error: (refusal ?? problem) && h(Explanation, { message: refusal ?? problem }),
    target: node.role !== 'source' && !field.node,
    onValue,
    onDone,
  }));
}

function Fields({ detail: { node, description, fields }, draft, settled }) {
  const [showsAll, setShowsAll] = useState(false);
  /** A field that was shown stays when it is emptied. */
  const seen = useRef(new Set()).current;
  const named = node.problem && (fields.find(({ key }) => key === node.problem.key) ?? fields.find(({ key }) => key === ''));
  fields.filter((field) => field.main || field === named).forEach(({ key }) => seen.add(key));
  const others = fields.filter(({ key }) => !seen.has(key));
  const draw = (field) => h(LiveField, {
    key: `${field.key} ${field.shape}`, field, node, draft, settled, problem: field === named ? node.problem.message : undefined,
  });

  return h(Fragment,
    description && h('p.muted', description),
    fields.filter(({ key }) => showsAll || seen.has(key)).map(draw),
    node.problem && !named && h(Notice, { tone: 'bad' }, h(Explanation, node.problem)),
    others.length > 0 && h(Button, {
      class: 'more-options', kind: 'ghost', small: true, icon: showsAll ? 'minus' : 'plus', 'aria-expanded': showsAll, onClick: () => setShowsAll(!showsAll),
    }, showsAll ? 'Fewer options' : 'More options'));
}

/** settled tells that the detail is of the draft's present text. */
export function PartForm({ detail, draft, settled, children }) {
  const { id, title } = detail.node;
  return h('div.part-form.stack.scroll', children, h(Fields, { key: `${id} ${title}`, detail, draft, settled }));
}
