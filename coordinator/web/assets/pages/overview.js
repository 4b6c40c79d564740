// The cluster at a glance.
import {request} from '../base/api.js';
import {h} from '../base/dom.js';
import {count, percent} from '../base/format.js';
import {follow} from '../base/loading.js';
import {isQueued, jobTable, progressBar, stateBadge, titleOf} from '../jobs/summary.js';
import {lineChart} from '../parts/charts.js';
import {badge, card, columns, empty, heading, link, note, pager, table, tiles} from '../parts/widgets.js';

const HISTORY_SECONDS = 300;
/** Results arrive in batches, so a rate is taken over several samples. */
const RATE_SECONDS = 11;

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
      note(`${job.game} · ${count(job.games)} games · ${job.headline}`),
      progressBar(job));
}

/** @param {WorkerStatus[]} workers */
function workerTable(workers) {
  if (workers.length === 0) {
    return empty('No workers', 'Jobs wait until one connects.', 'sumito worker');
  }
  /** @type {Record<string, Tone>} */
  const tones = {connected: 'good', quarantined: 'bad'};
  return table(
      ['Worker', 'State', '>Games/s', 'SIMD', '>Threads', '>Busy', '>Games', '>Faults', '>Forfeits'],
      workers.map((worker) => [
        worker.name,
        [badge(worker.state, tones[worker.state]), worker.quarantine && note(worker.quarantine)],
        count(worker.games_per_second), worker.simd, worker.threads, percent(worker.busy, 0),
        count(worker.games), worker.faults > 0 ? badge(count(worker.faults), 'warn') : 0,
        count(worker.forfeits),
      ]));
}

/** @param {Cluster} cluster */
function clusterView(cluster) {
  if (!cluster.live) {
    return h('p', {class: 'notice'}, 'This is the data directory as it is stored, to read only. ' +
        'To run jobs from here, start "sumito coordinator" and open its link.');
  }
  const rates = throughput(cluster);
  const connected = cluster.workers.filter(({state}) => state === 'connected');
  const queued = cluster.running.filter(isQueued).length;
  const reported = connected.filter(({leases}) => leases > 0)
      .reduce((sum, worker) => sum + worker.games_per_second, 0);
  const rate = rates.length > 0 ? rates[rates.length - 1][1] : reported;
  return [
    tiles([
      ['Running jobs', cluster.running.length - queued, `${queued} queued`],
      ['Games a second', count(rate)],
      ['Workers', connected.length,
        `threads: ${connected.reduce((sum, {threads}) => sum + threads, 0)}`],
      ['Games stored', count(cluster.games_stored), 'since the coordinator started'],
    ]),
    columns(
        card('Running and queued', cluster.running.length > 0 ?
            h('ul', {class: 'running'}, cluster.running.map(runningJob)) :
            empty('Nothing is running', 'Submit a job under New job, or from a terminal.',
                'sumito match default material')),
        card('Throughput', lineChart(
            [{label: 'Games a second', points: rates.length > 1 ? rates : [[-1, rate], [0, rate]]}],
            {x: 'Seconds from now', y: 'Games a second', range: {min: 0, grace: '10%'}}))),
    card('Workers', workerTable(cluster.workers)),
  ];
}

/** @param {View} view */
export function overviewPage(view) {
  view.root.append(heading('Overview'));
  if (!view.query.cursor) follow(view, () => request('cluster'), clusterView);
  follow(view, () => request('jobs', {cursor: view.query.cursor}), ({jobs, next}) =>
    card('All jobs', jobs.length > 0 ?
        [jobTable(jobs), pager([], view.query, next)] :
        empty('No jobs yet', 'Train an engine, and watch it here.', 'sumito train --budget 2m')));
}
