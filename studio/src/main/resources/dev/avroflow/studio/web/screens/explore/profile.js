import { useCall } from '../../lib/api.js';
import { counted, formatCount, formatShare } from '../../lib/format.js';
import { Fragment, h, useMemo, useState } from '../../lib/view.js';
import { Button, Empty, Failure, Icon, Loading, TextInput, TypeBadge } from '../../ui/index.js';
import { KindIcon } from '../../ui/schema.js';
import { Chart } from './chart.js';

/** So many records are profiled unasked. */
const FIRST_RECORDS = 100_000;
const CARDS_AT_ONCE = 120;

const hasEnded = (state) => Boolean(state.profile || state.failure);

/** The profile of the first records and, on request, of all. */
export function useProfile(source, visit, enabled) {
  const [whole, setWhole] = useState(null);
  const first = useCall(enabled ? 'source/profile' : null, { source, visit, limit: FIRST_RECORDS }, { until: hasEnded });
  const all = useCall(whole && 'source/profile', { source, visit: whole }, { until: hasEnded });
  const result = all.data?.profile ?? first.data?.profile;
  const isWhole = Boolean(all.data?.profile) || result?.records < FIRST_RECORDS;
  const failure = [all, first].map(({ data, error }) => error?.message ?? data?.failure).find(Boolean);
  return {
    result,
    failure,
    byPath: useMemo(() => new Map(result?.fields.map((field) => [field.path, field])), [result]),
    total: isWhole ? result.records : undefined,
    progress: whole && !isWhole ? (!all.loading && all.data) || { records: 0, fraction: -1 } : null,
    start: () => setWhole(crypto.randomUUID()),
    stop: () => setWhole(null),
  };
}

/** The words below a histogram. Times are cut to their day, unless that is all one. */
function axisOf({ histogram, min, max }) {
  if (histogram?.of === 'length') {
    const [first, last] = [histogram.bins[0].from, histogram.bins.at(-1).from];
    return first === last ? ['', `length ${first}`, ''] : [first, 'length', last];
  }
  if (histogram?.of !== 'value') return null;
  const [[firstDay, firstTime], [lastDay, lastTime]] = [min, max].map((text = '') => text.split('T'));
  return firstDay === lastDay && firstTime ? [firstTime, lastTime] : [firstDay, lastDay];
}

function Card({ field, kind, label }) {
  const { histogram } = field;
  const isExact = histogram?.of === 'category';
  const facts = [
    ['Values', formatCount(field.values)],
    ['Nulls', field.nulls ? `${formatCount(field.nulls)} (${formatShare(field.nulls, field.nulls + field.values)})` : '0'],
    ['Distinct', field.distinct === undefined ? undefined : `${isExact || !field.values ? '' : '≈ '}${formatCount(field.distinct)}`],
    ['Least', field.min],
    ['Greatest', field.max],
  ].filter(([, value]) => value !== undefined);
  const axis = axisOf(field);
  return h('article.card.profile-card', { 'aria-label': label },
    h('header', h(KindIcon, { kind }), h('h3.grow.truncate', { title: field.path }, label), h(TypeBadge, { kind, type: field.type })),
    histogram && field.values > 0 && h('div.plot', h(Chart, { field, kind }), axis && h('div.axis', axis.map((text) => h('span.truncate', text)))),
    h('dl', facts.flatMap(([name, value]) => [h('dt', name), h('dd.truncate', { title: value }, value.trim() ? value : `"${value}"`)])));
}

function Scope({ profile: { result, total, progress, start, stop } }) {
  if (progress) {
    return h(Fragment,
      h('progress', { 'aria-label': 'Profiling', ...(progress.fraction >= 0 && { value: progress.fraction }) }),
      h('span.muted', counted(progress.records, 'record')),
      h(Button, { small: true, onClick: stop }, 'Stop'));
  }
  return h(Fragment,
    h('span.muted', { role: 'status' }, `${total === undefined ? 'The first' : 'All'} ${counted(result.records, 'record')}`),
    total === undefined && h(Button, { small: true, icon: 'play', onClick: start }, 'Profile all'));
}

const kindsOf = (nodes) => nodes.flatMap((node) => [[node.path, node.kind], ...kindsOf(node.children)]);

export function ProfileTab({ profile, outline, columns = [] }) {
  const [filter, setFilter] = useState('');
  const [room, setRoom] = useState(CARDS_AT_ONCE);
  const kinds = useMemo(() => new Map(kindsOf(outline)), [outline]);
  const labels = new Map(columns.map(({ path, label }) => [path, label]));
  const labelOf = (path) => labels.get(path) ?? path;
  if (profile.failure) {
    const actions = profile.result && h(Button, { onClick: profile.stop }, 'Back to the first records');
    return h(Failure, { error: profile.failure, title: 'Cannot make the profile', actions });
  }
  if (!profile.result) return h(Loading, { label: 'Profiling…' });
  // A record that is never null has nothing to show besides its fields.
  const fields = profile.result.fields.filter(({ path, nulls }) =>
    (nulls > 0 || kinds.get(path) !== 'record') && labelOf(path).toLowerCase().includes(filter.toLowerCase()));
  return h(Fragment,
    h('div.profile-bar.row',
      h('div.search', h(Icon, { name: 'search' }),
        h(TextInput, { value: filter, onValue: setFilter, type: 'search', placeholder: 'Find a field', 'aria-label': 'Find a field' })),
      h('span.grow'),
      h(Scope, { profile })),
    fields.length === 0
      ? h(Empty, { title: 'No field matches' })
      : h('div.profile-cards.scroll', { tabIndex: 0 },
        fields.slice(0, room).map((field) => h(Card, { key: field.path, field, kind: kinds.get(field.path), label: labelOf(field.path) })),
        fields.length > room && h(Button, { onClick: () => setRoom(room + CARDS_AT_ONCE) }, `Show more of ${counted(fields.length, 'field')}`)));
}
