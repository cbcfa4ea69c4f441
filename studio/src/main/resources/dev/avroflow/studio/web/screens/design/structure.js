// The schema as a tree, with each node's menu and keys.
import { Fragment, h, useMemo, useRef } from '../../lib/view.js';
import { KeyHints, RowProblem, keyName, report } from '../../ui/editing.js';
import { Button, Icon, Panel, SchemaRow, openMenu } from '../../ui/index.js';
import { SearchTree } from '../../ui/search-tree.js';
import { nodeItems, offerOf, typeItems } from './menus.js';

const ADDING = ['ADD_FIELD', 'ADD_BRANCH', 'ADD_FIELD_BELOW'];

/** For each key, the actions that it stands for: the first that is legal at the node. */
const KEYS = {
  a: ADDING,
  Insert: ADDING,
  t: ['CHANGE_TYPE'],
  o: ['MAKE_OPTIONAL', 'MAKE_REQUIRED'],
  Delete: ['DELETE'],
  'Alt+ArrowUp': ['MOVE_UP'],
  'Alt+ArrowDown': ['MOVE_DOWN'],
};

const HINTS = [['A', 'add'], ['T', 'type'], ['O', 'optional'], ['Enter', 'name'], ['Space', 'menu'], ['Del', 'delete']];

export function Structure({ tree, selected, onSelect, onName, act, detailsOf }) {
  const ref = useRef();
  const nodes = useMemo(() => [tree], [tree]);
  const selectedRow = () => ref.current.querySelector('[aria-selected=true] .tree-label') ?? ref.current;
  const withDetails = (id, use) => detailsOf(id).then(use, report);
  const showMenu = (id, at) => withDetails(id, (details) => openMenu(at ?? selectedRow(), nodeItems(details, act)));
  const perform = (id, actions, at) => withDetails(id, (details) => {
    const offer = offerOf(details, ...actions);
    if (offer?.types.length > 0) openMenu(at ?? selectedRow(), typeItems(details, offer, act));
    else if (offer) act(details.id, offer.action);
    else if (actions === ADDING && details.id.includes('.')) perform(details.id.replace(/\.\d+$/, ''), actions, at);
  });

  const onKey = (event, node) => {
    const key = keyName(event);
    if (key === 'Space' || key === 'ContextMenu') showMenu(node.path);
    else if (key === 'F2') onName(node.path);
    else if (KEYS[key] && !node.implied) perform(node.path, KEYS[key]);
    else return;
    event.preventDefault();
  };
  const menuAtPointer = (node) => (event) => {
    event.preventDefault();
    onSelect(node.path);
    showMenu(node.path, event);
  };
  const renderRow = (node) => h(Fragment,
    h(SchemaRow, { node: node.problem ? { ...node, note: '' } : node }),
    node.reference && h('span.reference', { title: 'A reference to a type that is defined above' }, h(Icon, { name: 'link' })),
    node.problem && h(RowProblem, node),
    !node.implied && h(Button, {
      icon: 'more', kind: 'ghost', small: true, class: 'row-menu', tabIndex: -1, label: 'Menu', onClick: menuAtPointer(node),
      onMouseDown: (event) => event.preventDefault(),
    }));

  return h(Panel, { class: 'structure' }, h('div.fill', { ref },
    h(SearchTree, {
      label: 'the schema',
      nodes,
      selected,
      foldDepth: 1,
      onSelect: (node) => onSelect(node.path),
      onActivate: (node) => onName(node.path),
      onKey,
      renderRow,
      rowProps: (node) => ({ 'aria-label': node.label, 'aria-description': node.problem ?? node.type, class: { implied: node.implied }, onContextMenu: menuAtPointer(node) }),
      actions: h(Button, { icon: 'plus', 'aria-haspopup': 'menu', onClick: (event) => perform(selected, ADDING, event.currentTarget) }, 'Add'),
    }),
    tree.kind === 'record' && tree.children.length === 0 && h('p.first-step', 'No fields yet. Press Add to make the first.'),
    h(KeyHints, { hints: HINTS })));
}
