import { h, overlay, useLayoutEffect, useRef, useState } from '../lib/view.js';
import { Button } from './controls.js';
import { Icon } from './icons.js';

const MARGIN = 8;

/** Puts a menu below its anchor, or a submenu beside it, and keeps it in the window. */
function place(menu, anchor, beside) {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fit = (wanted, other, size, room) =>
    Math.max(MARGIN, Math.min(room - size - MARGIN, wanted + size + MARGIN > room && other >= 0 ? other : wanted));
  menu.style.left = `${fit(beside ? anchor.right : anchor.left, (beside ? anchor.left : anchor.right) - width, width, innerWidth)}px`;
  menu.style.top = `${fit(beside ? anchor.top - 5 : anchor.bottom + 4, beside ? -1 : anchor.top - height - 4, height, innerHeight)}px`;
}

function Menu({ items, anchor, onClose, onBack }) {
  const ref = useRef();
  const [open, setOpen] = useState(null);
  const enabled = () => [...ref.current.querySelectorAll(':scope > button:enabled')];
  useLayoutEffect(() => {
    ref.current.showPopover();
    place(ref.current, anchor, Boolean(onBack));
    (enabled()[0] ?? ref.current).focus();
  }, []);

  const onKeyDown = (event) => {
    event.stopPropagation();
    const buttons = enabled();
    const at = buttons.indexOf(document.activeElement);
    const next = { ArrowDown: at + 1, ArrowUp: Math.max(0, at) - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) buttons.at(next % buttons.length)?.focus();
    else if (event.key === 'ArrowRight' && buttons[at]?.ariaHasPopup) buttons[at].click();
    else if (onBack && (event.key === 'ArrowLeft' || event.key === 'Escape')) onBack();
    else if (event.key === 'Escape' || event.key === 'Tab') onClose();
    else if (/^\S$/.test(event.key)) {
      const starts = (button) => button.textContent.toLowerCase().startsWith(event.key.toLowerCase());
      [...buttons.slice(at + 1), ...buttons].find(starts)?.focus();
    } else return;
    event.preventDefault();
  };

  const entry = (item, index) => h('button', {
    type: 'button',
    role: 'menuitem',
    tabIndex: -1,
    disabled: item.disabled,
    class: { danger: item.danger },
    'aria-haspopup': item.items && 'menu',
    'aria-expanded': item.items && open?.index === index,
    onPointerMove: (event) => open || event.currentTarget.focus(),
    onClick: (event) => {
      if (item.items) {
        setOpen({ index, button: event.currentTarget });
      } else {
        onClose();
        item.onSelect();
      }
    },
  },
  item.icon ? h(Icon, { name: item.icon }) : items.some(({ icon }) => icon) && h('span.icon'),
  h('span.grow.truncate', item.label),
  item.hint && h('span.hint', { 'aria-hidden': true }, item.hint),
  item.items && h(Icon, { name: 'chevron-right' }));

  return h('div.menu', { ref, role: 'menu', popover: 'manual', tabIndex: -1, onKeyDown },
    items.map((item, index) => (item === '-' ? h('hr') : entry(item, index))),
    open && h(Menu, {
      key: open.index,
      items: items[open.index].items.filter(Boolean),
      anchor: open.button.getBoundingClientRect(),
      onClose,
      onBack: () => {
        open.button.focus();
        setOpen(null);
      },
    }));
}

/**
 * Opens a menu at an element or at the pointer of an event. An item is '-' or
 * { label, icon, hint, danger, disabled } with either onSelect or further items; false ones are left out.
 */
export function openMenu(at, items) {
  const anchor = at instanceof Element ? at.getBoundingClientRect() : new DOMRect(at.clientX, at.clientY, 0, 0);
  const opener = document.activeElement;
  overlay((remove) => {
    const dismiss = (event) => event.target.closest('.menu') || onClose();
    const onClose = () => {
      removeEventListener('pointerdown', dismiss, true);
      removeEventListener('hashchange', onClose);
      remove();
      opener?.focus({ preventScroll: true });
    };
    addEventListener('pointerdown', dismiss, true);
    addEventListener('hashchange', onClose);
    return h(Menu, { items: items.filter(Boolean), anchor, onClose });
  });
}

/** A button that opens a menu. The items may be a function, which is called then. */
export function MenuButton({ items, ...props }) {
  const onClick = async (event) => {
    event.stopPropagation();
    openMenu(event.currentTarget, typeof items === 'function' ? await items() : items);
  };
  return h(Button, { ...props, 'aria-haspopup': 'menu', onClick });
}
