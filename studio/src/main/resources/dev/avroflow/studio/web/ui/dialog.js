import { h, overlay, useId, useLayoutEffect, useRef, useState } from '../lib/view.js';
import { Button, Field, TextInput } from './controls.js';

/** A modal dialog, open for as long as it is drawn. Enter, or a button of type submit, calls onSubmit. */
export function Dialog({ title, onClose, onSubmit, actions, wide, children }) {
  const ref = useRef();
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog.showModal();
    const first = ['[autofocus]', '.dialog-body :is(input, textarea, select, [tabindex="0"])', 'footer .btn:last-child'];
    first.map((selector) => dialog.querySelector(selector)).find(Boolean)?.focus();
    return () => dialog.close();
  }, []);
  const instead = (action) => (event) => {
    event.preventDefault();
    event.stopPropagation();
    action?.();
  };
  return h('dialog.dialog', { ref, class: { wide }, 'aria-labelledby': id, onCancel: instead(onClose) },
    h('form', { onSubmit: instead(onSubmit) },
      h('header', h('h2.truncate', { id }, title), h(Button, { icon: 'close', label: 'Close', kind: 'ghost', small: true, onClick: onClose })),
      h('div.dialog-body', children),
      actions && h('footer', actions),
      h('button', { type: 'submit', hidden: true })));
}

/** Draws a dialog component, and gives what it passes to its prop onAnswer. */
export function ask(component, props) {
  return new Promise((resolve) => overlay((close) => h(component, {
    ...props,
    onAnswer: (answer) => {
      close();
      resolve(answer);
    },
  })));
}

/** The usual two buttons of a dialog. */
export const dialogActions = ({ onCancel, action = 'OK', danger, disabled }) => [
  h(Button, { onClick: onCancel }, 'Cancel'),
  h(Button, { type: 'submit', kind: danger ? 'danger' : 'primary', disabled }, action),
];

function Confirmation({ title, message, action, danger, onAnswer }) {
  const onCancel = () => onAnswer(false);
  return h(Dialog, { title, onClose: onCancel, onSubmit: () => onAnswer(true), actions: dialogActions({ onCancel, action, danger }) },
    h('p', message));
}

function Prompt({ title, label, hint, error, value: initial = '', action, onAnswer }) {
  const [value, setValue] = useState(initial);
  const onCancel = () => onAnswer(null);
  const onSubmit = () => value.trim() && onAnswer(value.trim());
  return h(Dialog, { title, onClose: onCancel, onSubmit, actions: dialogActions({ onCancel, action, disabled: !value.trim() }) },
    h(Field, { label, hint, error: value === initial && error },
      h(TextInput, { value, onValue: setValue, onFocus: (event) => event.target.select() })));
}

/** Whether the user agrees. */
export const confirmDialog = (question) => ask(Confirmation, question);

/** The text that the user gives, or null. */
export const promptDialog = (question) => ask(Prompt, question);
