// The lines between the trees. Only those with an end in view are drawn.
import { h, useRef, useViewport } from '../../lib/view.js';

const isInView = (y, { height }) => y > 0 && y < height;

/** An end far out of view is pulled in, so that the curve keeps its shape. */
const near = (y, { height }) => Math.max(-height, Math.min(2 * height, y));

const curve = (from, x, to) => `M0 ${from}C${x / 2} ${from} ${x / 2} ${to} ${x} ${to}`;

/** Lines into folded rows fall on each other, and are drawn once. */
function visibleLines(rows, left, right, selected) {
  const lines = new Map();
  for (const row of rows) {
    const to = right.yOf(row.path);
    for (const source of to === undefined ? [] : row.sources) {
      const from = left.yOf(source);
      const key = `${from} ${to}`;
      if (from !== undefined && (isInView(from, left) || isInView(to, right)) && (!lines.has(key) || row.path === selected)) {
        lines.set(key, { row, from: near(from, left), to: near(to, right), computed: row.expression !== source });
      }
    }
  }
  return [...lines.values()].sort((a, b) => (a.row.path === selected) - (b.row.path === selected));
}

/** loose is a line that is being drawn: from a source to a target, or else to the pointer. */
export function Wires({ rows, left, right, selected, loose, onSelect }) {
  const ref = useRef();
  const { width } = useViewport(ref);
  const draw = ({ row, from, to, computed }) => h('g.wire', {
    class: [row.role.toLowerCase(), { computed, chosen: row.path === selected, wrong: row.problem }],
    onClick: () => onSelect(row.path),
  }, h('title', row.expression), h('path.reach', { d: curve(from, width, to) }), h('path', { d: curve(from, width, to) }));
  const drawLoose = ({ source, target, x, y }) => {
    const box = ref.current.getBoundingClientRect();
    const from = left.yOf(source);
    const [endX, endY] = target ? [width, right.yOf(target.path)] : [x - box.left, y - box.top];
    return Number.isFinite(from + endY) && h('g.wire.loose', h('path', { d: curve(from, endX, endY) }), h('circle', { cx: endX, cy: endY, r: 3.5 }));
  };
  return h('div.wires', { ref, 'aria-hidden': true },
    left && right && h('svg', visibleLines(rows, left, right, selected).map(draw), loose && drawLoose(loose)));
}
