// The page's frame: the bar of screens, and the screen that the address names.
import { useCall } from './lib/api.js';
import { link, useRoute } from './lib/router.js';
import { Fragment, h, render, useEffect, useErrorBoundary, useState } from './lib/view.js';
import { screens } from './screens/index.js';
import { Button, Empty, Failure, Icon, MenuButton } from './ui/index.js';

const THEMES = [
  { id: 'system', label: 'As the system', icon: 'monitor' },
  { id: 'light', label: 'Light', icon: 'sun' },
  { id: 'dark', label: 'Dark', icon: 'moon' },
];

function ThemeMenu() {
  const [chosen, setChosen] = useState(localStorage.getItem('theme'));
  const theme = THEMES.find(({ id }) => id === chosen) ?? THEMES[0];
  useEffect(() => {
    document.documentElement.dataset.theme = theme.id;
    localStorage.setItem('theme', theme.id);
  }, [theme]);
  const items = THEMES.map(({ id, label, icon }) => ({ label, icon, onSelect: () => setChosen(id) }));
  return h(MenuButton, { items, icon: theme.icon, label: 'Theme', kind: 'ghost' });
}

function TopBar({ current }) {
  const root = useCall('file/root', {}).data?.path;
  return h('header.top-bar',
    h('a.brand', { href: link(screens[0].id) }, h('img', { src: 'logo.svg', alt: '' }), 'avroflow', h('span', 'studio')),
    h('nav', { 'aria-label': 'Screens' }, screens.map((screen) =>
      h('a', { href: link(screen.id), 'aria-current': screen === current ? 'page' : null },
        h(Icon, { name: screen.icon }), screen.title))),
    h('span.grow'),
    root && h('span.root', { title: root }, h(Icon, { name: 'folder' }), h('span.truncate', root.split(/[\\/]/).pop() || root)),
    h(ThemeMenu));
}

function Screen({ screen, params }) {
  const [error, reset] = useErrorBoundary((failure) => console.error(failure));
  useEffect(reset, [params]);
  return error ? h(Failure, { error, onRetry: reset }) : h(screen.component, { params });
}

function App() {
  const route = useRoute();
  const screen = screens.find(({ id }) => id === (route.screen || screens[0].id));
  useEffect(() => {
    document.title = screen ? `${screen.title} · avroflow studio` : 'avroflow studio';
  }, [screen]);
  return h(Fragment,
    h(TopBar, { current: screen }),
    h('main', screen
      ? h(Screen, { key: screen.id, screen, params: route.params })
      : h(Empty, {
        icon: 'compass',
        title: 'There is no such screen',
        actions: h(Button, { href: link(screens[0].id), kind: 'primary' }, 'Go to the start'),
      })));
}

render(h(App), document.getElementById('app'));
