// Where an engine came from: its commit, its builds and its data.
import {h} from '../base/dom.js';
import {count, date, duration} from '../base/format.js';
import {badge, link, note} from './widgets.js';

/** @param {string} hash */
export const shortHash = (hash) => h('code', {title: hash}, hash.slice(0, 12));

/** @param {string} name */
export const engineLink = (name) => link(name, ['engines', name]);

/** @param {string|undefined} family */
export const familyLink = (family) => family && link(family, ['families', family]);

/** @param {string[]|undefined} names */
export const otherNames = (names = []) =>
  names.length > 0 && h('span', {class: 'note'}, ` also ${names.join(', ')}`);

/** @param {Commit|undefined} commit */
export function commitLine(commit) {
  return commit && [
    shortHash(commit.hash), ` ${commit.subject} `, commit.modified && badge('with changes', 'warn'),
    h('span', {class: 'note'}, ` ${date(commit.committed)}`),
  ];
}

/** @param {DataSource[]} sources */
export function dataLinks(sources) {
  return sources.length > 0 && h('div', {class: 'row'}, sources.map(({job, path}) =>
    job ? link(`Job ${job}`, ['jobs', job]) : h('code', {}, path)));
}

/**
 * The log of one that failed is open.
 * @param {Build[]} builds
 */
export function buildLogs(builds) {
  if (builds.length === 0) return note('No worker has built it yet.');
  return builds.map(({machine, worker, seconds, error, log, bench}) => h('details', {open: Boolean(error)},
      h('summary', {}, error ? badge('failed', 'bad') : badge('built', 'good'),
          ` for ${machine}, by ${worker} in ${duration(seconds)}`, bench > 0 && `; bench ${count(bench)}`),
      error && h('p', {}, error),
      h('pre', {class: 'log', tabindex: 0}, log || 'The build printed nothing.')));
}
