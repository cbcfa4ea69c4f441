import { formatCount, formatShare } from '../../lib/format.js';
import { h } from '../../lib/view.js';
import { familyOf } from '../../ui/schema.js';

const CATEGORIES = { small: 6, large: 4 };

function Histogram({ histogram: { bins, of } }) {
  const highest = Math.max(...bins.map(({ count }) => count));
  const what = of === 'length' ? 'length ' : '';
  return h('div.histogram', bins.map(({ from, count }, index) => h('span',
    { title: `${what}${from}${bins[index + 1] ? ` up to ${bins[index + 1].from}` : ' and more'}: ${formatCount(count)}` },
    count > 0 && h('i', { style: { height: `${(100 * count) / highest}%` } }))));
}

const commonest = ({ histogram }, count) =>
  histogram.bins.filter((bin) => bin.count > 0).sort((a, b) => b.count - a.count).slice(0, count);

function Shares({ field }) {
  return h('div.shares', commonest(field, CATEGORIES.small).map(({ value, count }, index) =>
    h('i', { title: `${value}: ${formatShare(count, field.values)}`, style: { width: `${(100 * count) / field.values}%`, opacity: 1 - index * 0.15 } })));
}

function Ranking({ field }) {
  const bins = commonest(field, CATEGORIES.large);
  return h('div.ranking', bins.flatMap(({ value, count }) => [
    h('span.truncate', { title: value }, value),
    h('span', h('i', { style: { width: `${(100 * count) / bins[0].count}%` } })),
    h('span.muted', { title: formatCount(count) }, formatShare(count, field.values)),
  ]));
}

/** How a field's values are spread. A small one fits below a column's name. */
export function Chart({ field, kind, small }) {
  const isCategories = field?.histogram?.of === 'category';
  const drawing = () => (isCategories ? h(small ? Shares : Ranking, { field }) : h(Histogram, field));
  return h('div.chart', { class: { small }, 'data-family': familyOf(kind).name, 'aria-hidden': small },
    field?.histogram && field.values > 0 && drawing(),
    small && h('span.chart-notes',
      field?.histogram?.of === 'length' && h('span', 'length'),
      field?.nulls > 0 && h('span', `${formatShare(field.nulls, field.nulls + field.values)} null`)));
}
