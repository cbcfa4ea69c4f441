// Running the whole pipeline, here or on Spark.
import { call, useCall } from '../../lib/api.js';
import { counted, formatCount } from '../../lib/format.js';
import { Fragment, h, useEffect, useState } from '../../lib/view.js';
import { report } from '../../ui/editing.js';
import { Badge, Button, Failure, Loading, MenuButton, Notice, RefusedList, promptDialog } from '../../ui/index.js';
import { Explanation } from './explanation.js';

const POLL_MILLIS = 250;
const MASTER = 'spark-master';

const isActive = (status) => status?.state === 'running' || status?.state === 'cancelling';

/** The latest run of a file, which goes on if the page is left. */
export function useRun(draft) {
  const { path } = draft;
  const [status, setStatus] = useState(null);
  const ask = (name, more) => call(name, { path, ...more }).then(({ run }) => setStatus(run), (failure) => {
    if (name === 'run/start') setStatus({ state: 'failed', problem: failure });
    else report(failure);
  });

  useEffect(() => { ask('run/status'); }, []);
  useEffect(() => {
    const timer = isActive(status) && setTimeout(ask, POLL_MILLIS, 'run/status');
    return () => clearTimeout(timer);
  }, [status]);

  const isCurrent = status?.state === 'done' && status.text === draft.text;
  return {
    status,
    active: isActive(status),
    /** Where a part stands for several stages, its last tells what it gave. */
    counts: isCurrent ? new Map([...status.counts.map((count) => [count.node, count]), ['rejects', { out: status.rejected }]]) : undefined,
    start: async (spark) => ask('run/start', { text: await draft.settled(), spark }),
    cancel: () => ask('run/cancel'),
  };
}

export function RunButtons({ run, onStart }) {
  const start = (spark) => run.start(spark).then(onStart);
  const onSpark = async () => {
    const master = await promptDialog({
      title: 'Run on Spark',
      label: 'Master',
      hint: 'As for spark-submit: local[*], spark://host:7077 or yarn.',
      value: localStorage.getItem(MASTER) ?? 'local[*]',
      action: 'Run',
    });
    if (!master) return;
    localStorage.setItem(MASTER, master);
    start(master);
  };
  const main = run.active
    ? { icon: 'stop', kind: 'danger', onClick: run.cancel, children: 'Cancel' }
    : { icon: 'play', kind: 'primary', onClick: () => start(), children: 'Run' };
  return h('div.split-button',
    h(Button, main),
    h(MenuButton, {
      icon: 'chevron-down',
      label: 'Where to run',
      kind: 'primary',
      disabled: run.active,
      items: [{ label: 'Run here', icon: 'monitor', onSelect: () => start() }, { label: 'Run on Spark…', icon: 'cloud', onSelect: onSpark }],
    }));
}

function Progress({ status }) {
  const doing = status.state === 'cancelling' ? 'Cancelling' : `Running ${status.spark ? `on ${status.spark}` : 'here'}`;
  return h('div.state', { role: 'status' },
    h('h2', `${doing}…`),
    // A progress element without a value is the one that shows no end.
    h('progress', status.fraction > 0 ? { key: 'known', value: status.fraction, 'aria-label': 'Progress' } : { key: 'unknown', 'aria-label': 'Progress' }),
    h('p', `${counted(status.records, 'record')} read in ${Math.floor(status.seconds)} s. No target changes until the run is complete.`),
    status.spark && status.records === 0 && h('p.muted', 'Spark takes a while to start, and minutes if it must be fetched first.'));
}

function Rejects({ path, count }) {
  const { data, error, loading, reload } = useCall('run/rejects', { path });
  if (error) return h(Failure, { title: 'The rejects cannot be read back', error, onRetry: reload });
  if (loading) return h(Loading);
  return h(Fragment,
    data.length > count && h(Notice, { tone: 'accent' }, 'The target of the rejects also holds those of earlier runs.'),
    h(RefusedList, { refused: data, count }));
}

function Summary({ status, path }) {
  const number = (count) => h('td', count === null ? '' : formatCount(count));
  return h('div.run-summary.scroll.grow',
    h(Notice, { tone: 'good' },
      `Read ${counted(status.records, 'record')} and wrote ${formatCount(status.written)} in ${status.seconds.toFixed(1)} s`,
      status.spark ? ` on ${status.spark}.` : '.',
      status.rejected > 0 && ` ${formatCount(status.rejected)} went to the rejects.`),
    h('table', { 'aria-label': 'Counts' },
      h('thead', h('tr', ['Part', 'In', 'Out', 'Refused'].map((heading) => h('th', heading)))),
      h('tbody', status.counts.map((count) => h('tr',
        h('th', { scope: 'row' }, count.name),
        number(count.in),
        number(count.out),
        h('td', count.rejected > 0 ? h(Badge, { tone: 'bad' }, formatCount(count.rejected)) : '0'))))),
    status.rejected > 0 && h(Fragment, h('h3', 'Rejects'), h(Rejects, { key: status.seconds, path, count: status.rejected })));
}

export function RunReport({ status, path }) {
  if (isActive(status)) return h(Progress, { status });
  if (status.state === 'done') return h(Summary, { status, path });
  if (status.state === 'failed') return h(Failure, { title: 'The run failed', error: h(Explanation, { message: status.problem.message }) });
  return h('div.state', { role: 'status' }, h('h2', 'The run was cancelled'), h('p', 'Every target is as it was.'));
}
