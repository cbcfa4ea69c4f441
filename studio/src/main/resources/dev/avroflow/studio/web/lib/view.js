// Preact, with a short way to write elements. Children are always text or elements, never markup.
export const { Fragment, render, createContext, isValidElement } = window.preact;
export const {
  useCallback, useContext, useEffect, useErrorBoundary, useId, useLayoutEffect, useMemo, useReducer, useRef, useState,
} = window.preactHooks;

const isProps = (value) => value?.constructor === Object && !isValidElement(value);

function classNames(given) {
  if (Array.isArray(given)) return given.flatMap(classNames);
  return isProps(given) ? Object.keys(given).filter((name) => given[name]) : [given].filter(Boolean);
}

/**
 * An element or a component: h('button.btn', { onClick, class: { active } }, 'Save'). The props may be left out.
 * An element's class is text, an object of conditions, or a list of those.
 */
export function h(type, ...rest) {
  const props = isProps(rest[0]) || rest[0] === null ? rest.shift() : null;
  if (typeof type !== 'string') return window.preact.h(type, props, ...rest);
  const [tag, ...classes] = type.split('.');
  const names = classNames([classes, props?.class]).join(' ');
  return window.preact.h(tag || 'div', { ...props, class: names || undefined }, ...rest);
}

/** Draws something outside the page's tree, such as a menu, until it calls the close function that it is given. */
export function overlay(draw) {
  // Whatever lies outside an open dialog takes no input.
  const parent = [...document.querySelectorAll('dialog[open]')].pop() ?? document.body;
  const holder = parent.appendChild(document.createElement('div'));
  const close = () => {
    render(null, holder);
    holder.remove();
  };
  render(draw(close), holder);
}

/** The scroll position and size of the element in a ref. */
export function useViewport(ref) {
  const [view, setView] = useState({ top: 0, left: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    const measure = () => setView({
      top: element.scrollTop, left: element.scrollLeft, width: element.clientWidth, height: element.clientHeight,
    });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, []);
  return view;
}

/** The positions of the rows of equal height that a viewport shows, with a few to spare. */
export function rowsInView(view, rowHeight, count) {
  const spare = 8;
  const first = Math.max(0, Math.floor(view.top / rowHeight) - spare);
  const end = Math.min(count, Math.ceil((view.top + view.height) / rowHeight) + spare);
  return Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);
}

/** The scroll position nearest to the present one at which a stretch is in view. */
export const revealing = (position, visible, start, length) =>
  Math.min(start, Math.max(position, start + length - visible));
