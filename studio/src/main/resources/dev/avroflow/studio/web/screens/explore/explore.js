import { go } from '../../lib/router.js';
import { h } from '../../lib/view.js';
import { Button, Empty } from '../../ui/index.js';
import { Browser, askLocation, isPlace, placeOf } from '../../ui/places/browser.js';
import { openEntry } from './actions.js';
import { SourceView } from './source.js';

/** The list of a folder or database, beside the source that is open. */
export function Explore({ params: { source, folder } }) {
  const place = folder ?? (source ? placeOf(source) : '');
  const onPlace = (next) => go('explore', { source, folder: next });
  const onSource = (next) => go('explore', { source: next, folder: place });
  const connect = () => askLocation().then((entry) => entry && (isPlace(entry) ? onPlace(entry.source.location) : openEntry(entry)));
  const canReadWhole = place.endsWith('/') && source?.location !== place;
  const elsewhere = h(Button, { icon: 'cloud', onClick: connect }, 'Open a bucket or a database');
  return h('div.explore',
    h('aside', { 'aria-label': 'Files and tables' },
      h(Browser, { place, current: source, onPlace, onEntry: (entry) => openEntry(entry, place) }),
      h('footer',
        canReadWhole && h(Button, { icon: 'table', onClick: () => onSource({ location: place }) }, 'Read as one source'),
        h(Button, { icon: 'plug', onClick: connect }, 'Open a location…'))),
    source
      ? h(SourceView, { key: JSON.stringify(source), source, onSource })
      : h(Empty, { icon: 'compass', title: 'Pick a file or a table', actions: elsewhere },
        'See its records, a profile of each column, its schema and its metadata.'));
}
