// Finding jobs.
import {request} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {POLL_MS, follow} from '../../base/loading.js';
import {session} from '../../base/session.js';
import {KINDS} from '../../jobs/job_kinds.js';
import {jobTable} from '../../jobs/summary.js';
import {engineField, field, filterChoice} from '../../parts/controls.js';
import {addSearch, pager} from '../../parts/tables.js';
import {card, empty, heading} from '../../parts/widgets.js';

const PAGE = 25;
const STATES = ['running', 'queued', 'paused', 'interrupted', 'done', 'failed', 'cancelled'];
const ORDERS = {Job: '-job', State: 'state', Kind: 'kind', Game: 'game', Games: '-games', Time: '-seconds'};

/**
 * The games are added once the coordinator has named them.
 * @param {Record<string, string>} query
 */
export function gameChoice(query) {
  const element = filterChoice('Game', 'game', [], query);
  session().then(({games}) => /** @type {HTMLElement} */ (element.lastChild).append(
      ...games.filter(({name}) => name !== query.game).map(({name}) => h('option', {}, name))), () => null);
  return element;
}

/** @param {View} view */
export function jobsPage(view) {
  const {query} = view;
  view.root.append(heading('Jobs'));
  const change = addSearch(view, ['jobs'], [
    field('Search', {name: 'q', type: 'search', value: query.q || '', placeholder: 'title, note, submitter'}),
    engineField('Engine', {name: 'engine', value: query.engine || '', placeholder: 'any'}),
    filterChoice('State', 'state', STATES, query),
    filterChoice('Kind', 'kind', Object.keys(KINDS), query),
    gameChoice(query),
  ], () => refresh());
  const refresh = follow(view, () => request('jobs/search', view.query), ({jobs, total}) =>
    card('', total > 0 ? [
      jobTable(jobs, {keys: ORDERS, now: view.query.sort || '-job', change}),
      pager(['jobs'], view.query, total, PAGE),
    ] : empty('No jobs match', 'Try fewer words, or a wider filter.')), () => 2 * POLL_MS);
}
