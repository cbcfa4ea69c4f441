import { useCall } from '../../lib/api.js';
import { counted, formatCount } from '../../lib/format.js';
import { Fragment, h, useState } from '../../lib/view.js';
import { Button, Failure, Grid, Loading, Notice, TextInput } from '../../ui/index.js';
import { Chart } from './chart.js';

const PAGE_SIZE = 200;

/** The server answers an offset past the end with the last page. */
const PAST_THE_END = Number.MAX_SAFE_INTEGER;

export function usePages(source, visit, enabled) {
  const [offset, turnTo] = useState(0);
  const page = useCall(enabled ? 'source/page' : null, { source, visit, offset, count: PAGE_SIZE },
    { until: ({ pending }) => !pending });
  return { ...page, turnTo, total: page.data?.total >= 0 ? page.data.total : undefined };
}

function Pager({ page: { offset, records, more }, total, loading, turnTo }) {
  const [typed, setTyped] = useState('');
  const jump = (event) => {
    event.preventDefault();
    const number = Number(typed.replace(/[\s,_]/g, ''));
    if (Number.isSafeInteger(number) && number > 0) turnTo(number - 1);
    setTyped('');
  };
  const turn = (icon, label, to, possible) =>
    h(Button, { icon, label, kind: 'ghost', disabled: !possible, onClick: () => turnTo(to) });
  const range = `${formatCount(offset + 1)}–${formatCount(offset + records.rows.length)}`;
  return h('footer.pager',
    h('span', { role: 'status' }, h('strong', range), total === undefined ? '' : ` of ${formatCount(total)}`),
    loading && h('span.spinner'),
    h('span.grow'),
    h('form', { onSubmit: jump },
      h(TextInput, { value: typed, onValue: setTyped, inputMode: 'numeric', placeholder: 'Go to record', 'aria-label': 'Go to record' })),
    turn('first', 'First page', 0, offset > 0),
    turn('chevron-left', 'Previous page', Math.max(0, offset - PAGE_SIZE), offset > 0),
    turn('chevron-right', 'Next page', offset + PAGE_SIZE, more),
    turn('last', 'Last page', PAST_THE_END, more));
}

export function RecordsTab({ pages: { data: page, error, loading, reload, turnTo }, profile, total }) {
  if (error) return h(Failure, { error, title: 'Cannot read the records', onRetry: reload });
  if (!page) return h(Loading, { label: 'Reading…' });
  if (page.pending) {
    return h(Loading, { label: `Reading… ${counted(page.offset, 'record')} so far` },
      page.offset > 0 && h(Button, { onClick: () => turnTo(0) }, 'Back to the first page'));
  }
  if (page.failure && !page.records?.rows.length) return h(Failure, { error: page.failure, title: 'Cannot read the records' });
  const chartOf = ({ path, kind }) => h(Chart, { field: profile.byPath.get(path), kind, small: true });
  const columnChart = profile.failure || page.records.rows.length === 0 ? undefined : chartOf;
  return h(Fragment,
    h(Grid, { records: page.records, firstRow: page.offset, columnChart }),
    page.failure && h(Notice, { tone: 'bad' }, h('strong', 'Reading stops here. '), page.failure),
    page.records.rows.length > 0 && h(Pager, { page, total, loading, turnTo }));
}
