import { h, render } from '../lib/view.js';
import { Notice } from './layout.js';

const SHOWN_MILLIS = { usual: 3500, bad: 9000 };

const tray = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'toasts', popover: 'manual' }));

/** Says something briefly in a corner. */
export function toast(text, tone = 'good') {
  const holder = tray.appendChild(document.createElement('div'));
  render(h(Notice, { tone }, text), holder);
  // Showing it again lifts it above any dialog that was opened since.
  tray.hidePopover();
  tray.showPopover();
  setTimeout(() => holder.remove(), SHOWN_MILLIS[tone] ?? SHOWN_MILLIS.usual);
}

export function copyText(text) {
  navigator.clipboard.writeText(text).then(() => toast('Copied'), (failure) => toast(failure.message, 'bad'));
}
