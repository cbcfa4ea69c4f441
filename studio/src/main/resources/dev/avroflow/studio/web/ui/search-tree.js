import { Fragment, h, useMemo, useRef, useState } from '../lib/view.js';
import { Button, TextInput } from './controls.js';
import { Icon } from './icons.js';
import { Tree } from './tree.js';

/** Every node, from the top down. */
export const allNodes = (nodes) => nodes.flatMap((node) => [node, ...allNodes(node.children ?? [])]);

/** Moves the focus to the tree within an element. */
export const focusTree = (within) => within?.querySelector('[role=tree]')?.focus({ preventScroll: true });

/** The nodes that pass a test, whole, and those on the way to them. */
function pruned(nodes, passes) {
  return nodes.flatMap((node) => {
    if (passes(node)) return [node];
    const children = pruned(node.children ?? [], passes);
    return children.length > 0 ? [{ ...node, children }] : [];
  });
}

/**
 * A Tree below a box that narrows it by name, and a button that folds it down to foldDepth. Enter or the down arrow
 * in the box selects the best match. Nodes that pass alwaysShows, and the selected leaf, are never hidden.
 */
export function SearchTree({ nodes, label, selected, onSelect, alwaysShows, foldDepth = 0, actions, ...props }) {
  const ref = useRef();
  const [query, setQuery] = useState('');
  const [folded, setFolded] = useState(false);
  const wanted = query.trim().toLowerCase();
  const matches = (node) => node.label.toLowerCase().includes(wanted);
  const shown = useMemo(() => {
    if (!wanted) return nodes;
    return pruned(nodes, (node) => matches(node) || alwaysShows?.(node) || (node.path === selected && !node.children?.length));
  }, [nodes, wanted, wanted && selected]);

  const onKeyDown = (event) => {
    if (event.key !== 'Enter' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    const found = allNodes(nodes).filter(matches);
    const best = found.find((node) => node.label.toLowerCase() === wanted) ?? found[0];
    if (best && wanted) onSelect(best);
    focusTree(ref.current.parentElement);
  };
  const fold = () => {
    // The tree unfolds to its selection, which must therefore move out of what is folded.
    const around = nodes.find((node) => allNodes([node]).some(({ path }) => path === selected));
    if (!folded && around) onSelect(around);
    setFolded(!folded);
  };
  return h(Fragment,
    h('div.tree-tools', { ref },
      h('div.search.grow', h(Icon, { name: 'search' }),
        h(TextInput, { type: 'search', value: query, onValue: setQuery, onKeyDown, placeholder: 'Search', 'aria-label': `Search in ${label}` })),
      h(Button, { icon: folded ? 'unfold' : 'fold', kind: 'ghost', label: `${folded ? 'Expand' : 'Collapse'} ${label}`, onClick: fold }),
      actions),
    h(Tree, {
      ...props,
      key: `${folded} ${Boolean(wanted)}`,
      nodes: shown,
      label,
      selected,
      onSelect,
      startsOpen: (node, depth) => !folded || Boolean(wanted) || depth < foldDepth,
    }));
}
