// A job in a line or two.
import {h} from '../base/dom.js';
import {count, duration, percent} from '../base/format.js';
import {table} from '../parts/tables.js';
import {badge, link} from '../parts/widgets.js';

/** @type {Record<string, Tone>} */
const TONES = {running: 'accent', done: 'good', failed: 'bad', paused: 'warn', interrupted: 'warn'};
/** @type {Record<string, string>} */
const ACTIVITIES = {
  tournament: 'Tournament of ', bisect: 'Bisect of ', selfplay: 'Self-play by ', fit: 'Fit from ',
  train: 'Training from ', spsa: 'Tuning of ', explore: 'Openings by ', tune: 'Tuning of ',
  race: 'Race of ', analyse: 'Analysis by ', annotate: 'Annotation by ', layouts: 'Layouts by ',
};

/** @param {Job} job */
export function titleOf({title, step, kind, engines}) {
  const who = engines.length > 2 ? `${engines.length} engines` : engines.join(' v ');
  return title || step || (ACTIVITIES[kind] || '') + who;
}

/** @param {Job} job */
export function isQueued(job) {
  return job.state === 'running' && (job.queued || Boolean(job.waiting));
}

/** @param {Job} job */
export function stateBadge(job) {
  return [
    isQueued(job) ? badge('queued') : badge(job.state, TONES[job.state]),
    job.suspect && badge('suspect', 'bad'),
  ];
}

/** @param {Job} job */
export function progressBar(job) {
  const done = Math.min(1, job.progress);
  const left = job.seconds_left !== null && `about ${duration(job.seconds_left)} left`;
  return h('div', {class: 'progress'},
      h('progress', {'value': done, 'aria-label': 'Progress'}),
      h('span', {class: 'note'}, [percent(done, 0), job.waiting || left].filter(Boolean).join(' · ')));
}

/**
 * @param {Job[]} jobs
 * @param {Sorting|null} sorting
 */
export function jobTable(jobs, sorting = null) {
  return table(['Job', 'State', 'Result', 'Kind', 'Game', '>Games', '>Time'], jobs.map((job) => [
    link([h('span', {class: 'muted'}, `${job.job} `), titleOf(job)], ['jobs', job.job]),
    stateBadge(job),
    job.error.split('\n')[0] || job.headline,
    job.kind,
    job.game,
    count(job.games),
    duration(job.seconds),
  ]), sorting);
}
