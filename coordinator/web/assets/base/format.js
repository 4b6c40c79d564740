// Numbers and times for people.

/** Scores beyond this are proven wins. */
export const PROVEN = 20000;
/** The score of a win now. Each ply further off takes one from it. */
const WIN = 30000;
/** A measured Elo beyond this comes from a sweep, or nearly, and means nothing. */
export const SWEEP_ELO = 900;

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

/** @param {Estimate} rating */
export function elo({elo: value, elo95, bound}) {
  if (bound) return `${bound === 'lower' ? '≥' : '≤'} ${signed(value)}`;
  return `${signed(value)} ± ${Number(elo95).toFixed(1)}`;
}

/**
 * With few or lopsided games, a range or a bound.
 * @param {MatchEstimate} estimate
 */
export function eloOfMatch(estimate) {
  const {elo_low: low, elo_high: high} = estimate;
  if (!estimate.elo95_is_unsound) return elo(estimate);
  if (low !== null && high !== null) return `${signed(low)} to ${signed(high)}`;
  if (low !== null) return `≥ ${signed(low)}`;
  return high === null ? '–' : `≤ ${signed(high)}`;
}

/** @param {number} value An engine's. */
export function score(value) {
  if (Math.abs(value) < PROVEN) return signed(value, 0);
  return value > 0 ? '+win' : '−win';
}

/** @param {number} value An engine's, as it gave it. */
export function exactScore(value, explained = true) {
  const plies = Math.max(0, WIN - Math.abs(value));
  const proof = ` (a ${value > 0 ? 'win' : 'loss'} in ${plies} ${plies === 1 ? 'ply' : 'plies'})`;
  return signed(value, 0) + (explained && Math.abs(value) >= PROVEN ? proof : '');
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

/**
 * A name for a chart's axis. One too long for three lines keeps its end, where versions differ.
 * @param {string} text
 */
export function inLines(text) {
  const letters = [...text];
  const kept = letters.length > 60 ? [...letters.slice(0, 19), '…', ...letters.slice(-40)].join('') : text;
  return kept.match(/.{1,20}/gu) || [''];
}
