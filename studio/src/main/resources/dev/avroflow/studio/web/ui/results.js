// What a step gives besides its rows.
import { formatCount } from '../lib/format.js';
import { h } from '../lib/view.js';
import { Empty } from './layout.js';

/** The first of a count of refused records. */
export function RefusedList({ refused, count }) {
  if (count === 0) return h(Empty, { icon: 'check', title: 'Nothing was refused' });
  return h('div.refused.scroll.grow', { tabIndex: 0, role: 'region', 'aria-label': 'Refused records' },
    h('ul', refused.map((record) => h('li',
      h('div.row',
        h('span.badge.bad', record.step),
        record.field && h('code', record.field),
        h('span.muted.truncate', `${record.source} at ${record.position}`)),
      h('p', record.reason),
      h('code.record', record.record)))),
    count > refused.length && h('p.muted', `These are the first ${formatCount(refused.length)} of ${formatCount(count)}.`));
}

/** The SQL that would make room for the rows. */
export const Statements = ({ statements }) => h('pre.code.grow', { tabIndex: 0 }, statements.map((statement) => `${statement};`).join('\n\n'));
