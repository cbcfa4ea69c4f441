// The address after # names a screen and its parameters, so that links, Back and reloading all work.
import { confirmDialog } from '../ui/dialog.js';
import { useLayoutEffect, useState } from './view.js';

/** Marks the name of a parameter whose value is JSON. */
const STRUCTURED = '.json';
const LEAVING = { title: 'Leave without saving?', message: 'Your changes here will be lost.', action: 'Leave', danger: true };

const unsaved = new Set();
let replacing = null;

export function link(screen, params = {}) {
  const query = new URLSearchParams(Object.entries(params)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => (typeof value === 'object' ? [name + STRUCTURED, JSON.stringify(value)] : [name, value])));
  return `#/${screen}${query.size ? '?' : ''}${query}`;
}

/** Opens a screen. Replacing the address, as after a save under a new name, does not count as leaving. */
export function go(screen, params, { replace = false } = {}) {
  if (replace) {
    replacing = link(screen, params);
    location.replace(replacing);
  } else {
    location.assign(link(screen, params));
  }
}

function parse(hash) {
  const [, screen, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash);
  try {
    const params = [...new URLSearchParams(query)].map(([name, value]) =>
      (name.endsWith(STRUCTURED) ? [name.slice(0, -STRUCTURED.length), JSON.parse(value)] : [name, value]));
    return { hash, screen, params: Object.fromEntries(params) };
  } catch {
    return { hash, screen, params: {} };
  }
}

export function useRoute() {
  const [route, setRoute] = useState(() => parse(location.hash));
  useLayoutEffect(() => {
    // Each entry of the history holds its position, so that a step which the user declines can be taken back.
    let shown = history.state ?? 0;
    let isAsking = false;
    history.replaceState(shown, '');
    const follow = async () => {
      const isReplaced = location.hash === replacing;
      replacing = null;
      history.replaceState(history.state ?? shown + (isReplaced ? 0 : 1), '');
      if (!isReplaced && unsaved.size > 0) {
        if (history.state === shown || isAsking) return;
        isAsking = true;
        const leaves = await confirmDialog(LEAVING);
        isAsking = false;
        if (!leaves) {
          if (history.state !== shown) history.go(shown - history.state);
          return;
        }
      }
      shown = history.state;
      setRoute(parse(location.hash));
    };
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

/** Has the user confirm leaving the screen or the page while there are unsaved changes. */
export function useUnsavedGuard(dirty) {
  useLayoutEffect(() => {
    if (!dirty) return undefined;
    const warn = (event) => event.preventDefault();
    unsaved.add(warn);
    addEventListener('beforeunload', warn);
    return () => {
      unsaved.delete(warn);
      removeEventListener('beforeunload', warn);
    };
  }, [dirty]);
}
