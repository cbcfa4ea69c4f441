import { useEffect, useRef, useState } from '../../lib/view.js';

/** A press that moves less than this is a click. */
const SLACK = 5;
const SCROLL_EDGE = 28;
const SCROLL_STEP = 14;

/** Scrolls the tree under the pointer while that is near its top or bottom. */
function scrollNearEdge({ x, y }) {
  const tree = document.elementFromPoint(x, y)?.closest('.target-side .tree');
  if (!tree) return;
  const { top, bottom } = tree.getBoundingClientRect();
  tree.scrollTop += SCROLL_STEP * ((y > bottom - SCROLL_EDGE) - (y < top + SCROLL_EDGE));
}

/** Dragging a line from a source. While it lasts, drag has the source, the pointer's x and y, and the target there. */
export function useDrag(targetAt, onDrop) {
  const [drag, setDrag] = useState(null);
  const latest = useRef();
  latest.current = { targetAt, onDrop };

  useEffect(() => {
    const timer = drag && setInterval(() => scrollNearEdge(drag), 30);
    return () => clearInterval(timer);
  }, [drag]);

  const startDrag = (press, source) => {
    if (press.button !== 0) return;
    const listening = new AbortController();
    const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
    const under = (event) => latest.current.targetAt(document.elementFromPoint(event.clientX, event.clientY));
    const end = () => {
      listening.abort();
      setDrag(null);
    };
    listen('pointermove', (event) => {
      if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLACK) return;
      setDrag({ source, x: event.clientX, y: event.clientY, target: under(event) });
    });
    listen('pointerup', (event) => {
      const target = under(event);
      end();
      if (target) latest.current.onDrop(source, target);
    });
    listen('pointercancel', end);
    listen('keydown', (event) => event.key === 'Escape' && end());
  };
  return { drag, startDrag };
}
