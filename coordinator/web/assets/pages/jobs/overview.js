// The cluster at a glance.
import {request} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {count} from '../../base/format.js';
import {POLL_MS, follow} from '../../base/loading.js';
import {isQueued, jobTable, progressBar, stateBadge, titleOf} from '../../jobs/summary.js';
import {lineChart} from '../../parts/charts.js';
import {onwardPager} from '../../parts/tables.js';
import {badge, card, columns, empty, heading, link, note, tiles} from '../../parts/widgets.js';
import {workerTable} from './cluster.js';

const HISTORY_SECONDS = 300;
/** Results arrive in batches, so a rate is taken over several samples. */
const RATE_SECONDS = 11;
/** The rest of a list is on its own page. */
const SHOWN = 10;
const STOPPED = {state: 'paused,interrupted'};

/** @type {Cluster[]} Kept while other pages are shown. */
let samples = [];

/**
 * @param {Cluster} now
 * @return {number[][]} Seconds from now, and games a second.
 */
function throughput(now) {
  samples = samples.filter(({time, games_stored: games}) =>
    time < now.time && time > now.time - HISTORY_SECONDS && games <= now.games_stored);
  samples.push({...now, running: [], workers: []});
  return samples.slice(1).map(({time, games_stored: games}, i) => {
    const before = samples.slice(0, i).find((one) => one.time > time - RATE_SECONDS) || samples[i];
    return [time - now.time, (games - before.games_stored) / (time - before.time)];
  });
}

/** @param {Job} job */
function runningJob(job) {
  return h('li', {},
      h('div', {class: 'row'}, link(`${job.job} ${titleOf(job)}`, ['jobs', job.job]),
          badge(job.kind), stateBadge(job)),
      note([job.game, `${count(job.games)} games`, job.headline].filter(Boolean).join(' · ')),
      progressBar(job));
}

/** @param {Cluster} cluster */
function clusterView(cluster) {
  if (!cluster.live) {
    return h('p', {class: 'notice'}, 'This is the data directory as it is stored, to read only. ' +
        'To run jobs from here, start "sumito coordinator" and open its link.');
  }
  const {running, workers} = cluster;
  const rates = throughput(cluster);
  const connected = workers.filter(({state}) => state === 'connected');
  const queued = running.filter(isQueued);
  const moving = running.filter((job) => !isQueued(job));
  const reported = connected.filter(({leases}) => leases > 0)
      .reduce((sum, worker) => sum + worker.games_per_second, 0);
  const rate = rates.length > 0 ? rates[rates.length - 1][1] : reported;
  return [
    tiles([
      ['Running jobs', moving.length, `${queued.length} queued`],
      ['Games a second', count(rate)],
      ['Workers', connected.length,
        `threads: ${connected.reduce((sum, {threads}) => sum + threads, 0)}`],
      ['Games stored', count(cluster.games_stored), 'since the coordinator started'],
    ]),
    columns(
        card('Running and queued', running.length > 0 ?
            h('ul', {class: 'running'}, [...moving, ...queued].slice(0, SHOWN).map(runningJob)) :
            empty('Nothing is running', 'Submit a job under New job, or from a terminal.',
                'sumito match default material'),
        running.length > SHOWN &&
            link(`All ${count(running.length)} →`, ['jobs'], {state: 'running,queued'})),
        card('Throughput', lineChart(
            [{label: 'Games a second', points: rates.length > 1 ? rates : [[-1, rate], [0, rate]]}],
            {x: 'Seconds from now', y: 'Games a second', range: {min: 0, grace: '10%'}}))),
    card('Workers', workerTable(workers.slice(0, SHOWN)),
        workers.length > 0 && link('Every worker, and its tasks →', ['cluster'])),
  ];
}

/** @param {View} view */
export function overviewPage(view) {
  view.root.append(heading('Overview'));
  if (!view.query.cursor) {
    follow(view, () => request('cluster'), clusterView);
    follow(view, () => request('jobs/search', {...STOPPED, limit: SHOWN}), ({jobs, total}) =>
      total > 0 && card('Paused', jobTable(jobs),
          total > SHOWN && link(`All ${count(total)} →`, ['jobs'], STOPPED)),
    () => 3 * POLL_MS);
  }
  follow(view, () => request('jobs', {cursor: view.query.cursor}), ({jobs, next}) =>
    card('All jobs', jobs.length > 0 ?
        [jobTable(jobs), onwardPager([], view.query, next)] :
        empty('No jobs yet', 'Train an engine, and watch it here.', 'sumito train --budget 2m')));
}
