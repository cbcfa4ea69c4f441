import { createContext, h, useContext, useId } from '../lib/view.js';
import { Icon } from './icons.js';

/** Ties the control within a Field to its label and its note. */
const FieldProps = createContext({});

/** A button, or with href a link that looks like one. The label names one that has only an icon. */
export function Button({ icon, kind, small, label, children, class: extra, ...props }) {
  return h(props.href ? 'a.btn' : 'button.btn', {
    type: props.href ? undefined : 'button',
    class: [kind, extra, { small, 'icon-only': !children }],
    title: label,
    'aria-label': label,
    ...props,
  }, icon && h(Icon, { name: icon }), children);
}

export function Field({ label, hint, error, children }) {
  const id = useId();
  const value = { id, 'aria-invalid': error ? true : undefined, 'aria-describedby': `${id}-note` };
  return h('div.field',
    h('label', { for: id }, label),
    h(FieldProps.Provider, { value }, children),
    (error || hint) && h('p', { id: `${id}-note`, class: error ? 'error' : 'hint' }, error?.message ?? (error || hint)));
}

const textControl = (tag) => ({ value, onValue, mono, class: extra, ...props }) => h(`${tag}.input`, {
  ...useContext(FieldProps),
  value: value ?? '',
  onInput: (event) => onValue?.(event.target.value),
  class: [extra, { mono }],
  autocomplete: 'off',
  spellcheck: false,
  ...props,
});

export const TextInput = textControl('input');
export const TextArea = textControl('textarea');

export function Select({ value, options, onValue, ...props }) {
  const choices = options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option));
  const onChange = (event) => onValue(choices[event.target.selectedIndex].value);
  return h('select.input', { ...useContext(FieldProps), value, onChange, ...props },
    choices.map((choice) => h('option', { value: choice.value, disabled: choice.disabled }, choice.label)));
}

export function Checkbox({ checked, onValue, label, ...props }) {
  const onChange = (event) => onValue(event.target.checked);
  return h('label.checkbox', h('input', { type: 'checkbox', checked, onChange, ...props }), label);
}

export function Tabs({ tabs, value, onValue, label }) {
  const onKeyDown = (event) => {
    const at = tabs.findIndex(({ id }) => id === value);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    const position = (next + tabs.length) % tabs.length;
    event.preventDefault();
    event.currentTarget.children[position].focus();
    onValue(tabs[position].id);
  };
  return h('div.tabs', { role: 'tablist', 'aria-label': label, onKeyDown }, tabs.map((tab) =>
    h('button', {
      type: 'button',
      role: 'tab',
      'aria-selected': tab.id === value,
      tabIndex: tab.id === value ? 0 : -1,
      onClick: () => onValue(tab.id),
    }, tab.icon && h(Icon, { name: tab.icon }), tab.label, tab.count !== undefined && h('span.count', tab.count))));
}
