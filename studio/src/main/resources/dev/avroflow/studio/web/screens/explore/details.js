import { counted, formatCount, formatSize } from '../../lib/format.js';
import { h } from '../../lib/view.js';
import { Panel } from '../../ui/index.js';

const Facts = ({ title, pairs, mono }) => pairs.length > 0 && h(Panel, { class: 'card', title },
  h('dl.facts', { class: { mono } }, pairs.flatMap(([name, value]) => [h('dt', name), h('dd', value)])));

export function DetailsTab({ source, about: { format, size, files, fileCount, metadata, guessed, outline }, total }) {
  const general = [
    ['Location', source.location],
    source.table ? ['Table', source.table] : ['Format', format],
    size >= 0 && ['Size', `${formatSize(size)} (${counted(size, 'byte')})`],
    ['Records', total === undefined ? 'Not counted yet; a profile of all records counts them' : formatCount(total)],
    ['Fields', `${formatCount(outline.length)}${guessed ? ', inferred from the first records' : ''}`],
  ].filter(Boolean);
  const filesTitle = `${files.length < fileCount ? `The first ${files.length} of ` : ''}${counted(fileCount, 'file')}`;
  return h('div.details.scroll',
    h(Facts, { title: 'Source', pairs: general }),
    h(Facts, { title: fileCount > 1 ? 'What the first file says of itself' : 'What the file says of itself', pairs: metadata, mono: true }),
    fileCount > 1 && h(Facts, { title: filesTitle, pairs: files.map((file) => [file.size < 0 ? '' : formatSize(file.size), file.name]) }));
}
