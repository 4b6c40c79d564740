// What each worker is doing, and why each job waits.
import {request} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {count, duration, percent, sentence} from '../../base/format.js';
import {follow} from '../../base/loading.js';
import {stateBadge, titleOf} from '../../jobs/summary.js';
import {field} from '../../parts/controls.js';
import {addSearch, pager, table} from '../../parts/tables.js';
import {badge, card, empty, heading, link, note} from '../../parts/widgets.js';

const PAGE = 25;
const MAX_JOBS = 100;
/** @type {Record<string, Tone>} */
const TONES = {connected: 'good', quarantined: 'bad'};

/** @param {WorkerStatus[]} workers */
export function workerTable(workers) {
  if (workers.length === 0) return empty('No workers', 'Jobs wait until one connects.', 'sumito worker');
  return table(
      ['Worker', 'State', '>Games/s', 'SIMD', '>Threads', '>Busy', '>Games', '>Faults', '>Forfeits'],
      workers.map((worker) => [
        worker.name,
        [badge(worker.state, TONES[worker.state]), worker.quarantine && note(worker.quarantine)],
        count(worker.games_per_second), worker.simd, worker.threads, percent(worker.busy, 0),
        count(worker.games), worker.faults > 0 ? badge(count(worker.faults), 'warn') : 0,
        count(worker.forfeits),
      ]));
}

/** @param {Task} task */
function taskLine({job, kind, first_unit: first, units, threads, attempt, seconds}) {
  const details = [
    kind, units > 1 && `units ${count(first)}–${count(first + units - 1)}`,
    threads > 1 && `${threads} threads`,
    attempt > 1 && `attempt ${attempt}`, `out for ${duration(seconds)}`,
  ];
  return h('div', {}, link(`Job ${job}`, ['jobs', job]), `: ${details.filter(Boolean).join(', ')}`);
}

/** @param {WorkerStatus[]} workers */
function taskTable(workers) {
  return table(['Worker', 'Machine', 'Tasks'], workers.map(({name, platform, memory_mb: memory, tasks}) => [
    name, [platform, memory > 0 && `, ${count(memory)} MB`],
    tasks.length > 0 ? tasks.map(taskLine) : h('span', {class: 'muted'}, 'none'),
  ]));
}

/** @param {(Job & {tasks: number})[]} running */
function queueTable(running) {
  if (running.length === 0) return note('Nothing is running.');
  const ordered = [...running].sort((a, b) => b.priority - a.priority || b.tasks - a.tasks);
  const shown = ordered.slice(0, MAX_JOBS);
  const busy = ordered.filter(({tasks}) => tasks > 0);
  /** @param {Job} job */
  const reason = ({job, waiting, priority}) => [
    sentence(waiting),
    waiting.startsWith('queued behind') &&
        busy.filter((other) => other.job !== job && other.priority >= priority)
        .slice(0, 5).map((other, i) => [i > 0 ? ', ' : ': ', link(other.job, ['jobs', other.job])]),
  ];
  return [
    table(['Job', 'State', '>Priority', '>Tasks out', 'Why it waits'], shown.map((job) => [
      link(`${job.job} ${titleOf(job)}`, ['jobs', job.job]), stateBadge(job), job.priority, job.tasks,
      reason(job),
    ])),
    running.length > MAX_JOBS && link(`All ${count(running.length)} →`, ['jobs'], {state: 'running,queued'}),
  ];
}

/** @param {View} view */
export function clusterPage(view) {
  view.root.append(heading('Cluster'));
  addSearch(view, ['cluster'], field('Search workers',
      {name: 'q', type: 'search', value: view.query.q || '', placeholder: 'name, platform, SIMD'}),
      () => refresh());
  const refresh = follow(view, () => request('workers', view.query), ({workers, total, running}) => [
    card('Jobs', queueTable(running)),
    card('Workers', total === 0 && view.query.q ? note('No workers match.') : workerTable(workers),
        total > PAGE && pager(['cluster'], view.query, total, PAGE)),
    total > 0 && card('Tasks', taskTable(workers),
        note('A worker also holds one task ready for each thread.')),
  ]);
}
