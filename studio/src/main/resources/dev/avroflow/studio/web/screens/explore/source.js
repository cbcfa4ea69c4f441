import { useCall } from '../../lib/api.js';
import { counted, formatCount, formatSize } from '../../lib/format.js';
import { h, useState } from '../../lib/view.js';
import { Button, Failure, Loading, ScreenHeader, Tabs } from '../../ui/index.js';
import { withoutLogin } from '../../ui/places/browser.js';
import { sourceActions } from './actions.js';
import { DetailsTab } from './details.js';
import { askOptions } from './options.js';
import { ProfileTab, useProfile } from './profile.js';
import { RecordsTab, usePages } from './records.js';
import { SchemaTab } from './schema.js';

function Visit({ source, visit, tab, onTab, onReload, onSource }) {
  const { data: about, error } = useCall('source/open', { source });
  const pages = usePages(source, visit, about?.hasRecords);
  // The profile waits for the first page, so as not to slow it.
  const profile = useProfile(source, visit, Boolean(pages.data && (!pages.data.pending || pages.data.offset > 0)));
  const total = profile.total ?? pages.total;

  const tabs = [
    about?.hasRecords && { id: 'records', label: 'Records', icon: 'table' },
    about?.hasRecords && { id: 'profile', label: 'Profile', icon: 'chart' },
    { id: 'schema', label: 'Schema', icon: 'schema', count: about && formatCount(about.outline.length) },
    about?.hasRecords && { id: 'details', label: 'Metadata', icon: 'info' },
  ].filter(Boolean);
  const shown = tabs.find(({ id }) => id === tab) ?? tabs[0];
  const contents = {
    records: () => h(RecordsTab, { pages, profile, total }),
    profile: () => h(ProfileTab, { profile, outline: about.outline, columns: pages.data?.records?.columns }),
    schema: () => h(SchemaTab, { about }),
    details: () => h(DetailsTab, { source, about, total }),
  };
  const changeOptions = () => askOptions(source).then((changed) => changed && onSource(changed));
  const optionsButton = h(Button, { icon: 'sliders', onClick: changeOptions }, 'Change how it is read');
  const facts = about && [
    source.table ? withoutLogin(source.location) : about.format,
    source.query && 'query',
    about.fileCount > 1 && counted(about.fileCount, 'file'),
    about.size >= 0 && formatSize(about.size),
    total !== undefined && counted(total, 'record'),
  ];

  return h('section.source',
    h(ScreenHeader, {
      icon: source.table ? 'table' : 'file-data',
      title: source.table ?? String(source.location).match(/[^/]*\/?$/)[0],
      subtitle: facts?.filter(Boolean).join(' · '),
    },
    h(Button, { icon: 'sliders', label: 'Options for reading', kind: 'ghost', onClick: changeOptions }),
    h(Button, { icon: 'refresh', label: 'Read again', kind: 'ghost', onClick: onReload }),
    about && sourceActions(source, about.hasRecords)),
    error && h(Failure, { error, title: 'Cannot open this', onRetry: onReload, actions: optionsButton }),
    !error && !about && h(Loading, { label: 'Opening…' }),
    about && h('div.toolbar', h(Tabs, { tabs, value: shown.id, onValue: onTab, label: 'Views' })),
    about && h('div.source-tab', { role: 'tabpanel', 'aria-label': shown.label }, contents[shown.id]()));
}

/** One source under its tabs. Reading it again is a new visit, for which the server reuses nothing. */
export function SourceView({ source, onSource }) {
  const [visit, setVisit] = useState(() => crypto.randomUUID());
  const [tab, setTab] = useState('records');
  const onReload = () => setVisit(crypto.randomUUID());
  return h(Visit, { key: visit, source, visit, tab, onTab: setTab, onReload, onSource });
}
