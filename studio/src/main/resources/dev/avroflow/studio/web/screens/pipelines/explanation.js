import { Fragment, h } from '../../lib/view.js';

/** The engine's two lines that point at a character of an expression. */
const POINTER = /\n {2}(.*)\n {2}( *)\^/;

/** An engine's message. Where it points into an expression, that character is marked instead. */
export function Explanation({ message }) {
  const found = POINTER.exec(message);
  if (!found) return message;
  const characters = [...found[1]];
  const at = found[2].length;
  return h(Fragment,
    message.slice(0, found.index),
    h('code.pointed', characters.slice(0, at).join(''), h('mark', characters[at] ?? ' '), characters.slice(at + 1).join('')),
    message.slice(found.index + found[0].length).trim());
}
