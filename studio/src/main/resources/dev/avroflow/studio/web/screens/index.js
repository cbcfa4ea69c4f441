import { Explore } from './explore/explore.js';

/** The screens, in the order of the top bar. */
export const screens = [
  { id: 'explore', title: 'Explore', icon: 'compass', component: Explore },
];
