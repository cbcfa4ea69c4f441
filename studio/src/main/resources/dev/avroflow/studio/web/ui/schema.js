import { Fragment, h } from '../lib/view.js';
import { Icon } from './icons.js';

/** The kinds of value that share a colour and an icon. */
const FAMILIES = [
  ['number', 'hash', 'int long float double decimal big_decimal'],
  ['text', 'text', 'string'],
  ['text', 'key', 'uuid_string uuid_fixed uuid'],
  ['time', 'calendar', 'date timestamp local_timestamp datetime_string'],
  ['time', 'clock', 'time duration'],
  ['choice', 'toggle', 'boolean'],
  ['choice', 'list', 'enum'],
  ['plain', 'binary', 'bytes fixed'],
  ['nested', 'braces', 'record map'],
  ['nested', 'brackets', 'array'],
  ['nested', 'union', 'union'],
];
const BY_KIND = new Map(FAMILIES.flatMap(([name, icon, kinds]) => kinds.split(' ').map((kind) => [kind, { name, icon }])));

export const familyOf = (kind) => BY_KIND.get(kind) ?? { name: 'plain', icon: 'null' };

export function KindIcon({ kind }) {
  const { name, icon } = familyOf(kind);
  return h('span.kind-icon', { 'data-family': name }, h(Icon, { name: icon }));
}

export const TypeBadge = ({ kind, type }) =>
  h('span.type-badge.truncate', { 'data-family': familyOf(kind).name, title: type }, type ?? kind);

/** A tree's row for a place in a schema. */
export function SchemaRow({ node }) {
  return h(Fragment,
    h(KindIcon, { kind: node.kind }),
    h('span.tree-label.truncate', node.label),
    h(TypeBadge, node),
    node.note && h('span.tree-note.truncate', { title: node.note }, node.note));
}
