// Source, steps, targets and rejects from left to right, with a button on each line that adds a step there.
import { useCall } from '../../lib/api.js';
import { Fragment, h, useLayoutEffect, useRef } from '../../lib/view.js';
import { Button, MenuButton, pickLocation } from '../../ui/index.js';
import { PartCard, followSelection, iconOf, nameOf } from './parts.js';

/** counts has a run's counts by the id of each part, if it is of this very pipeline. */
export function Diagram({ view, draft, counts, onAdded }) {
  const ref = useRef();
  const kinds = useCall('pipeline/steps', {}).data ?? [];
  const selected = view.selected.node.id;
  useLayoutEffect(() => followSelection(ref.current), [selected, view.trunk.length, view.branches.flat().length]);

  const add = (edit) => draft.edit({ op: 'add', ...edit }).then(() => onAdded(edit.kind));
  const addEndpoint = async (at, title) => {
    const settings = await pickLocation({ title, target: true });
    if (settings) add({ at, settings });
  };

  const line = (at, label) => h('span.line', h(MenuButton, {
    icon: 'plus',
    label,
    small: true,
    items: kinds.map(({ name, description }) =>
      ({ label: name, hint: description.split('. ')[0].replace(/\.$/, ''), icon: iconOf(name), onSelect: () => add({ at, kind: name }) })),
  }));

  const card = (node) => h('div.station',
    h(PartCard, { node, draft, selected: node.id === selected, counts: counts?.get(node.id) }),
    node.side.length > 0 && h('div.side', { role: 'group', 'aria-label': 'The joined source' }, chain(node.side, `${node.id}/join/`)));

  /** A source and its steps. */
  const chain = (nodes, prefix) => nodes.map((node, index) =>
    h(Fragment, card(node), line(`${prefix}steps/${index}`, `Add a step after ${prefix ? 'the joined ' : ''}${nameOf(node)}`)));

  const branch = (nodes, number) => h('div.branch', { role: 'group', 'aria-label': `Target ${number + 1}` }, nodes.map((node, index) =>
    h(Fragment, line(`to/${number}/steps/${index}`, `Add a step before ${nameOf(node)}`), card(node))));

  const offer = (label, onClick) => h(Fragment, h('span.line'), h(Button, { class: 'offer', icon: 'plus', onClick }, label));

  return h('section.diagram', { ref, 'aria-label': 'Diagram' },
    h('div.flow',
      chain(view.trunk, ''),
      h('div.branches',
        view.branches.map(branch),
        h('div.branch.unused', offer('Add a target', () => addEndpoint('to', 'Choose a target'))),
        view.rejects
          ? h('div.branch.refusals', h('span.line'), card(view.rejects))
          : h('div.branch.unused', offer('Collect errors', () => addEndpoint('rejects', 'Choose where refused records go'))))));
}
