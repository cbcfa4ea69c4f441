import { go } from '../../lib/router.js';
import { h, useLayoutEffect, useState } from '../../lib/view.js';
import { Button, Empty } from '../../ui/index.js';
import { Browser, askLocation, isPlace, placeOf } from '../../ui/places/browser.js';
import { openEntry } from './actions.js';
import { SourceView } from './source.js';

const OVER_HTTP = /^https?:/;

/** The list of a folder or database, beside the source that is open. */
export function Explore({ params: { source, folder } }) {
  const listed = folder ?? (source && !OVER_HTTP.test(source.location) ? placeOf(source).replace(/[^/]*[*?].*\/$/, '') : '');
  const [place, setPlace] = useState(listed);
  useLayoutEffect(() => setPlace(listed), [listed]);
  const onPlace = (next) => go('explore', { source, folder: next });
  const connect = () => askLocation().then((entry) => entry && (isPlace(entry) ? onPlace(entry.source.location) : openEntry(entry)));
  const canReadWhole = place.endsWith('/') && source?.location !== place;
  return h('div.explore',
    h('aside', { 'aria-label': 'Files and tables' },
      h(Browser, { place, current: source, onPlace, onEntry: (entry) => openEntry(entry, place) }),
      h('footer',
        canReadWhole && h(Button, { icon: 'table', onClick: () => go('explore', { source: { location: place }, folder: place }) }, 'Read as one source'),
        h(Button, { icon: 'plug', onClick: connect }, 'Open a location…'))),
    source
      ? h(SourceView, { key: JSON.stringify(source), source })
      : h(Empty, { icon: 'compass', title: 'Pick a file or a table' },
        'See its records, a profile of each column, its schema and its metadata. Avro, Parquet, CSV, JSON and xlsx all open, here, in object stores, and beside database tables.'));
}
