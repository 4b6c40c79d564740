// One job, live, with what can be done to it.
import {address, go} from '../../base/address.js';
import {download, post, request, submitOnce} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {sentence} from '../../base/format.js';
import {POLL_MS, follow} from '../../base/loading.js';
import {mayChange, maySubmit, session} from '../../base/session.js';
import {jobView} from '../../jobs/job_view.js';
import {jobTable} from '../../jobs/summary.js';
import {actionButton} from '../../parts/controls.js';
import {clearNotice} from '../../parts/notices.js';
import {buildLogs} from '../../parts/origins.js';
import {onwardPager} from '../../parts/tables.js';
import {card, link} from '../../parts/widgets.js';

/** @type {Record<string, string[]>} What may be done in each state. */
const CHANGES = {
  running: ['pause', 'cancel'],
  paused: ['resume', 'cancel'],
  interrupted: ['resume', 'cancel'],
  failed: ['resume'],
};

/** @param {Job} job */
function related({job, kind, blocked, engines, games, parent, report, explains, players}) {
  const engine = report.engine || (kind === 'train' && report.best !== engines[0] && report.best);
  const analysed = kind === 'analyse' && report.positions && report.positions[0];
  return [
    parent > 0 && link(`Step of job ${parent}`, ['jobs', parent]),
    games > 0 && kind !== 'explore' && link('Replay its games', ['games'], {job}),
    games > 0 && explains && link('Explain the result', ['explain', job]),
    games > 0 && explains && players.length === 2 &&
        link('Compare the engines', ['compare'], {job}),
    kind === 'explore' && report.name && link('Explore the tree', ['openings', report.name]),
    analysed &&
        link('Open on the board', ['analysis'], {game: report.game, blocked, fen: analysed.fen, job}),
    engine && link(`Engine ${engine}`, ['engines', engine]),
  ];
}

/** @param {View} view */
export function jobPage(view) {
  const path = `jobs/${encodeURIComponent(view.names[0])}`;
  let state = '';

  /** @param {string} verb */
  async function change(verb) {
    if (verb === 'cancel' && !confirm('Cancel this job? It keeps its games, but cannot go on.')) return;
    await post(`${path}/${verb}`).finally(refresh);
  }

  const rerun = async () => go(address(['jobs', (await submitOnce(`${path}/rerun`)).job]));

  /**
   * Each change has a button of its own, which stays where it is.
   * @param {Job} job
   * @param {Session} server
   */
  function actions(job, server) {
    const allowed = job.parent === 0 && mayChange(server, job) && CHANGES[job.state];
    return h('div', {class: 'row actions'},
        allowed && ['pause', 'resume', 'cancel'].map((verb) =>
          actionButton(sentence(verb), () => change(verb), allowed.includes(verb))),
        !CHANGES[job.state] && job.rerun && maySubmit(server) && actionButton('Run again', rerun),
        job.book_sha256 &&
            actionButton('Download the book', () => download(`${path}/book`, `sumito-${job.job}-book.txt`)),
        job.kind === 'annotate' && job.state === 'done' && actionButton('Download the annotated games',
            () => download(`${path}/annotated.pgn`, `sumito-${job.job}-annotated.pgn`)),
        related(job));
  }

  async function get() {
    /** @type {[Job, Session]} */
    const [job, server] = await Promise.all([request(path), session()]);
    const [steps, {engines: built}] = await Promise.all([
      request('jobs', {parent: job.job, cursor: view.query.cursor}),
      job.players.some(({commit}) => commit) ? request(`${path}/builds`) : {engines: []},
    ]);
    if (state !== job.state) clearNotice();
    state = job.state;
    return {job, server, steps, built: /** @type {Engine[]} */ (built)};
  }

  const refresh = follow(view, get, ({job, server, steps, built}) => [
    jobView(job, actions(job, server)),
    built.length > 0 && card('Builds',
        built.map(({name, builds = []}) => [h('h3', {}, name), buildLogs(builds)])),
    steps.jobs.length > 0 &&
        card('Steps', jobTable(steps.jobs), onwardPager(['jobs', job.job], view.query, steps.next)),
  ], ({job}) => ['done', 'cancelled'].includes(job.state) ? 5 * POLL_MS : POLL_MS);
}
