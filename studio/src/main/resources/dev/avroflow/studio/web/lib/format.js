const LOCALE = 'en-US';

export const formatCount = (count) => count.toLocaleString(LOCALE);

/** A count with its noun: 1 record, 2,000 records. */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function formatSize(bytes) {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toLocaleString(LOCALE, { maximumFractionDigits: 1 })} ${units[power]}`;
}

/** A share in percent, which is 0% or 100% only if that is exact. */
export function formatShare(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  if (percent > 0 && percent < 1) return '<1%';
  return percent > 99 && percent < 100 ? '>99%' : `${Math.round(percent)}%`;
}
