import { h, revealing, rowsInView, useEffect, useId, useLayoutEffect, useMemo, useRef, useState, useViewport } from '../lib/view.js';
import { Icon } from './icons.js';
import { SchemaRow } from './schema.js';

const ROW_HEIGHT = 28;
const INDENT = 18;

/** The rows that show, and for every node's key the position of its row or else of its folded ancestor's. */
function flatten(nodes, keyOf, isOpen) {
  const rows = [];
  const positions = new Map();
  const hide = (node, position) => {
    positions.set(keyOf(node), position);
    node.children?.forEach((child) => hide(child, position));
  };
  const visit = (node, depth, parent) => {
    const key = keyOf(node);
    const position = rows.length;
    const open = node.children?.length ? isOpen(key, node, depth) : undefined;
    rows.push({ node, key, depth, parent, open });
    positions.set(key, position);
    node.children?.forEach((child) => (open ? visit(child, depth + 1, position) : hide(child, position)));
  };
  nodes.forEach((node) => visit(node, 0, -1));
  return { rows, positions };
}

const byPath = (node) => node.path;

/**
 * Nodes with children, of which only the rows in view are drawn. The prop selected is a node's key; without it the
 * tree keeps its own selection. onKey hears of a key first, and takes it with preventDefault. onLayout gets
 * yOf(key), the distance of a row's middle from the tree's top, whenever that may have changed.
 */
export function Tree({
  nodes, selected, onSelect, onActivate, onKey, onLayout, rowProps, label, keyOf = byPath, startsOpen = () => true,
  renderRow = (node) => h(SchemaRow, { node }),
}) {
  const ref = useRef();
  const id = useId();
  const view = useViewport(ref);
  const [toggled, setToggled] = useState(new Map());
  const [own, setOwn] = useState();
  const { rows, positions } = useMemo(
    () => flatten(nodes, keyOf, (key, node, depth) => toggled.get(key) ?? startsOpen(node, depth)), [nodes, toggled]);
  const chosen = selected ?? own;
  const at = positions.get(chosen) ?? -1;
  const setOpen = (row, open) => setToggled(new Map(toggled).set(row.key, open));
  const select = (row) => {
    if (selected === undefined) setOwn(row.key);
    onSelect?.(row.node);
  };

  useLayoutEffect(() => {
    const element = ref.current;
    if (at >= 0) element.scrollTop = revealing(element.scrollTop, element.clientHeight, at * ROW_HEIGHT, ROW_HEIGHT);
  }, [chosen, at]);
  useEffect(() => {
    if (at >= 0 && rows[at].key !== chosen) setOpen(rows[at], true);
  }, [chosen, at]);
  useLayoutEffect(() => {
    const yOf = (key) => (positions.has(key) ? (positions.get(key) + 0.5) * ROW_HEIGHT - view.top : undefined);
    onLayout?.({ yOf, height: view.height });
  }, [positions, view]);

  const onKeyDown = (event) => {
    const row = rows[at];
    if (event.target !== ref.current) return;
    if (row) onKey?.(event, row.node);
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || rows.length === 0) return;
    const page = Math.floor(view.height / ROW_HEIGHT);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page, Home: 0, End: rows.length }[event.key];
    if (next !== undefined) select(rows[Math.max(0, Math.min(rows.length - 1, next))]);
    else if (event.key === 'ArrowRight' && row?.open === false) setOpen(row, true);
    else if (event.key === 'ArrowRight' && row?.open) select(rows[at + 1]);
    else if (event.key === 'ArrowLeft' && row?.open) setOpen(row, false);
    else if (event.key === 'ArrowLeft' && row?.parent >= 0) select(rows[row.parent]);
    else if (event.key === 'Enter' && row) onActivate?.(row.node);
    else return;
    event.preventDefault();
  };

  const drawRow = (position) => {
    const row = rows[position];
    const fold = (event) => {
      event.stopPropagation();
      if (rows[at]?.depth > row.depth && row.open && contains(position, at)) select(row);
      setOpen(row, !row.open);
    };
    return h('div.tree-row', {
      key: row.key,
      id: `${id}-${position}`,
      role: 'treeitem',
      'aria-level': row.depth + 1,
      'aria-expanded': row.open,
      'aria-selected': position === at,
      style: { top: position * ROW_HEIGHT, height: ROW_HEIGHT, paddingLeft: 4 + row.depth * INDENT },
      onClick: () => select(row),
      onDblClick: () => onActivate?.(row.node),
      ...rowProps?.(row.node),
    },
    row.open === undefined
      ? h('span.twisty')
      : h('span.twisty', { onClick: fold, onDblClick: (event) => event.stopPropagation() }, h(Icon, { name: 'chevron-right' })),
    renderRow(row.node));
  };
  const contains = (ancestor, position) => position >= 0 && (position === ancestor || contains(ancestor, rows[position].parent));

  return h('div.tree', {
    ref, role: 'tree', tabIndex: 0, 'aria-label': label, 'aria-activedescendant': at < 0 ? undefined : `${id}-${at}`, onKeyDown,
  }, h('div.tree-rows', { style: { height: rows.length * ROW_HEIGHT } }, rowsInView(view, ROW_HEIGHT, rows.length).map(drawRow)));
}
