// Finding registered engines.
import {request} from '../../base/api.js';
import {date} from '../../base/format.js';
import {POLL_MS, follow} from '../../base/loading.js';
import {field, filterChoice} from '../../parts/controls.js';
import {engineLink, familyLink, otherNames, shortHash} from '../../parts/origins.js';
import {addSearch, pager, table} from '../../parts/tables.js';
import {card, empty, heading, link} from '../../parts/widgets.js';
import {gameChoice} from '../jobs/jobs.js';

const PAGE = 25;
const ORDERS = {Name: 'name', Kind: 'kind', Game: 'game', Family: 'family', Registered: '-created'};

/**
 * @param {Engine[]} engines
 * @param {Sorting} sorting
 */
function engineTable(engines, sorting) {
  return table(['Name', 'Kind', 'Game', 'Family', 'From', 'Commit', 'Job', 'Registered'],
      engines.map(({name, aliases = [], kind, game, family, parent, commit, job, created, ...rest}) => [
        [engineLink(name), otherNames([...rest.other_names, ...aliases])], kind, game, familyLink(family),
        parent, commit && shortHash(commit.hash), job && link(job, ['jobs', job]), date(created),
      ]), sorting);
}

/** @param {View} view */
export function enginesPage(view) {
  const {query} = view;
  view.root.append(heading('Engines', link('Compare two', ['compare'])));
  const change = addSearch(view, ['engines'], [
    field('Search', {name: 'q', type: 'search', value: query.q || '', placeholder: 'name, commit'}),
    field('Family', {name: 'family', value: query.family || '', placeholder: 'any'}),
    filterChoice('Kind', 'kind', ['search', 'uai', 'greedy', 'random'], query),
    gameChoice(query),
  ], () => refresh());
  const nothing = () => Object.values(view.query).some(Boolean) ?
      empty('No engines match', 'Try fewer words, or a wider filter.') :
      empty('No engines are registered', 'Training registers its versions, and you can add your own.',
          'sumito engine add base ./my-engine');
  const refresh = follow(view, () => request('engines', view.query), ({engines, total}) =>
    card('', total > 0 ? [
      engineTable(engines, {keys: ORDERS, now: view.query.sort || '-created', change}),
      pager(['engines'], view.query, total, PAGE),
    ] : nothing()), () => 5 * POLL_MS);
}
