// Numbers and times for people.

/** Scores beyond this are proven wins. */
export const PROVEN = 20000;

/** @param {number} value */
export const count = (value) => value.toLocaleString('en', {maximumFractionDigits: 1});

/** @param {number|null} value */
export const precise = (value) => value === null ? '–' : String(Number(value.toPrecision(5)));

/** @param {number} share */
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

/** @param {number} value */
export function signed(value, digits = 1) {
  const size = Math.abs(value).toFixed(digits);
  if (Number(size) === 0) return size;
  return (value < 0 ? '−' : '+') + size;
}

/** @param {{elo: number, elo95: number, bound?: string}} rating */
export function elo({elo: value, elo95, bound}) {
  if (bound) return `${bound === 'lower' ? '≥' : '≤'} ${signed(value)}`;
  return `${signed(value)} ± ${Number(elo95).toFixed(1)}`;
}

/** @param {number} value An engine's. */
export function score(value) {
  if (Math.abs(value) < PROVEN) return signed(value, 0);
  return value > 0 ? '+win' : '−win';
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.round(seconds);
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  const hours = Math.floor(whole / 3600);
  if (hours >= 48) return `${Math.round(hours / 24)} days`;
  return `${hours} h ${Math.floor(whole / 60) % 60} min`;
}

/** @param {number} unixSeconds */
export function date(unixSeconds) {
  return new Date(1000 * unixSeconds).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'});
}

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text For a chart's axis. */
export const shortened = (text) => text.length > 22 ? `${text.slice(0, 21)}…` : text;
