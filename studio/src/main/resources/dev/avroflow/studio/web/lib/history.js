// A text while it is edited. The server makes every change; the page keeps the versions.
import { useLayoutEffect, useReducer, useRef } from './view.js';

const MOST_VERSIONS = 500;

/**
 * The text, the selected node and the history. Changes are made one after another, each to the text that the one before
 * left. startText is the saved text, against which dirty is told.
 */
export function useHistory(startText) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  const state = useRef({ now: { text: startText, node: null }, past: [], future: [], waiting: 0, queue: Promise.resolve() }).current;

  /** Runs work(text) in its turn. What it gives, a text and perhaps a node, becomes a version. */
  const change = (work) => {
    state.waiting++;
    redraw();
    const done = state.queue.then(async () => {
      const next = await work(state.now.text);
      if (next?.text === undefined) return next;
      if (next.text !== state.now.text) {
        state.past = [...state.past.slice(-MOST_VERSIONS), state.now];
        state.future = [];
      }
      state.now = { text: next.text, node: next.node ?? state.now.node };
      return next;
    }).finally(() => {
      state.waiting--;
      redraw();
    });
    state.queue = done.catch(() => {});
    return done;
  };

  const travel = (from, to) => change(() => {
    if (state[from].length === 0) return;
    state[to].push(state.now);
    state.now = state[from].pop();
  });

  return {
    ...state.now,
    busy: state.waiting > 0,
    dirty: state.waiting > 0 || state.now.text !== startText,
    canUndo: state.past.length > 0,
    canRedo: state.future.length > 0,
    change,
    setText: (text) => change(() => ({ text })),
    select: (node) => {
      state.now = { ...state.now, node };
      redraw();
    },
    undo: () => travel('past', 'future'),
    redo: () => travel('future', 'past'),
    /** The text once what is being typed, and every change under way, is in it. */
    settled: async () => {
      document.activeElement?.dispatchEvent(new FocusEvent('focusout', { bubbles: true }));
      await state.queue;
      return state.now.text;
    },
  };
}

/** Undo and redo by keyboard, outside text that has its own; and other keys with Ctrl, such as { s: save }. */
export function useShortcuts(draft, others = {}) {
  useLayoutEffect(() => {
    const onKeyDown = (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector('dialog[open]')) return;
      const history = event.target.matches?.('textarea, input:not([type=checkbox])')
        ? {}
        : { z: event.shiftKey ? draft.redo : draft.undo, y: draft.redo };
      const action = { ...history, ...others }[event.key.toLowerCase()];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}
