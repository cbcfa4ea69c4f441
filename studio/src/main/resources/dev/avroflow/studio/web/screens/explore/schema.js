import { download } from '../../lib/api.js';
import { h } from '../../lib/view.js';
import { Badge, Button, Panel, Tree, copyText } from '../../ui/index.js';

export function SchemaTab({ about: { name, outline, avsc, guessed } }) {
  const fileName = `${name}.avsc`;
  return h('div.schema-tab',
    h(Panel, { title: 'Fields', actions: guessed && h(Badge, { tone: 'warn' }, 'Inferred from the first records') },
      h(Tree, { nodes: outline, label: 'Fields', startsOpen: (node, depth) => depth < 4 })),
    h(Panel, {
      title: fileName,
      actions: [
        h(Button, { icon: 'copy', small: true, kind: 'ghost', onClick: () => copyText(avsc) }, 'Copy'),
        h(Button, { icon: 'download', small: true, onClick: () => download(fileName, `${avsc}\n`) }, 'Download'),
      ],
    }, h('pre.code.grow', { tabIndex: 0 }, avsc)));
}
