// One job, live, with what can be done to it.
import {post, request} from '../base/api.js';
import {h} from '../base/dom.js';
import {sentence} from '../base/format.js';
import {POLL_MS, follow} from '../base/loading.js';
import {jobView} from '../jobs/job_view.js';
import {jobTable} from '../jobs/summary.js';
import {card, link, pager, problem} from '../parts/widgets.js';

/** @type {Record<string, string[]>} What may be done in each state. */
const CHANGES = {
  running: ['pause', 'cancel'],
  paused: ['resume', 'cancel'],
  interrupted: ['resume', 'cancel'],
  failed: ['resume'],
};

/** @param {Job} job */
function related({job, kind, engines, games, parent, report}) {
  const engine = report.engine || (kind === 'train' && report.best !== engines[0] && report.best);
  return [
    parent > 0 && link(`Step of job ${parent}`, ['jobs', parent]),
    games > 0 && kind !== 'explore' && link('Replay its games', ['games'], {job}),
    kind === 'explore' && report.name && link('Explore the tree', ['openings', report.name]),
    engine && link(`Engine ${engine}`, ['engines', engine]),
  ];
}

/** @param {View} view */
export function jobPage(view) {
  const path = `jobs/${encodeURIComponent(view.names[0])}`;
  /** @type {unknown} */
  let refusal = null;

  /** @param {string} verb */
  async function change(verb) {
    if (verb === 'cancel' && !confirm('Cancel this job? It keeps its games, but cannot go on.')) return;
    refusal = await post(`${path}/${verb}`).then(() => null, (error) => error);
    await refresh();
  }

  async function get() {
    /** @type {Job} */
    const job = await request(path);
    const query = {parent: job.job, cursor: view.query.cursor};
    return {job, steps: job.kind === 'train' ? await request('jobs', query) : null};
  }

  const refresh = follow(view, get, ({job, steps}) => [
    jobView(job, h('div', {class: 'stack'},
        h('div', {class: 'row actions'},
            job.parent === 0 && (CHANGES[job.state] || []).map((verb) =>
              h('button', {type: 'button', onclick: () => change(verb)}, sentence(verb))),
            related(job)),
        refusal !== null && problem(refusal))),
    steps && card('Steps', jobTable(steps.jobs), pager(['jobs', job.job], view.query, steps.next)),
  ], ({job}) => ['done', 'cancelled'].includes(job.state) ? 5 * POLL_MS : POLL_MS);
}
