import { Explore } from './explore/explore.js';
import { Pipelines } from './pipelines/pipelines.js';
import { Wrangle } from './wrangle/wrangle.js';

/** The screens, in the order of the top bar. */
export const screens = [
  { id: 'explore', title: 'Explore', icon: 'compass', component: Explore },
  { id: 'wrangle', title: 'Wrangle', icon: 'wand', component: Wrangle },
  { id: 'pipelines', title: 'Pipelines', icon: 'pipeline', component: Pipelines },
];
