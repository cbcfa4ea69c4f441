// A pipeline's text while it is edited. The server makes every change; the page keeps the versions.
import { call, useCall } from '../../lib/api.js';
import { useLayoutEffect, useReducer, useRef } from '../../lib/view.js';
import { toast } from '../../ui/index.js';

const MOST_VERSIONS = 500;

/** The edits after which another part is selected. */
const SELECTING = ['add', 'move', 'remove'];

/**
 * The text, the selected part and the history. Changes are made one after another, each to the text that the one before
 * left. startText is the saved text, against which dirty is told.
 */
export function useDraft(path, startText) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  const state = useRef({ now: { text: startText, node: null }, past: [], future: [], waiting: 0, queue: Promise.resolve() }).current;

  /** Runs work(text) in its turn. What it gives, a text and perhaps a node, becomes a version. */
  const change = (work) => {
    state.waiting++;
    redraw();
    const done = state.queue.then(async () => {
      const next = await work(state.now.text);
      if (next?.text === undefined) return;
      if (next.text !== state.now.text) {
        state.past = [...state.past.slice(-MOST_VERSIONS), state.now];
        state.future = [];
      }
      state.now = { text: next.text, node: next.node ?? state.now.node };
    }).finally(() => {
      state.waiting--;
      redraw();
    });
    state.queue = done.catch(() => {});
    return done;
  };

  const tryEdit = (edit) => change(async (text) => {
    const result = await call('pipeline/edit', { path, text, edit });
    return SELECTING.includes(edit.op) ? result : { text: result.text };
  });

  const travel = (from, to) => change(() => {
    if (state[from].length === 0) return;
    state[to].push(state.now);
    state.now = state[from].pop();
  });

  return {
    ...state.now,
    path,
    busy: state.waiting > 0,
    dirty: state.waiting > 0 || state.now.text !== startText,
    canUndo: state.past.length > 0,
    canRedo: state.future.length > 0,
    change,
    tryEdit,
    edit: (edit) => tryEdit(edit).catch((failure) => toast(failure.message, 'bad')),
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

/** What the engine makes of a draft: the diagram, and the selected part's form and rows. */
export function useView({ path, text, node, busy }) {
  const view = useCall('pipeline/view', { path, text, node });
  const resample = () => call('pipeline/resample').then(view.reload, view.reload);
  return { ...view, loading: view.loading || busy, resample };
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
