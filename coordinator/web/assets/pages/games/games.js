// Finding stored games.
import {address, go} from '../../base/address.js';
import {request} from '../../base/api.js';
import {h, update} from '../../base/dom.js';
import {count} from '../../base/format.js';
import {load} from '../../base/loading.js';
import {colourName, swatch} from '../../boards/board.js';
import {engineField, field, fields, filterChoice, form, submitButton} from '../../parts/controls.js';
import {table} from '../../parts/tables.js';
import {card, empty, heading, link, note} from '../../parts/widgets.js';

const PAGE = 25;
const ENDINGS = ['normal', 'repetition', 'ply limit', 'adjudication', 'time forfeit',
  'illegal move', 'engine exited', 'engine hung', 'engine flooded'];
/** @type {Record<string, (value: string) => string>} The filters that only links set. */
const LINKED = {
  identity: (value) => `version ${value.slice(0, 12)}`,
  opponent_identity: (value) => `against version ${value.slice(0, 12)}`,
  pool: (value) => `rated in ${value}`,
  side: (value) => `as ${colourName(Number(value))}`,
  min_plies: (value) => `from ${value} plies`,
  max_plies: (value) => `up to ${value} plies`,
};

/**
 * The part of an address that chooses games, without the place among them.
 * @param {Record<string, string>} query
 */
export function filterOf(query) {
  const names = ['engine', 'opponent', 'result', 'ending', 'job', ...Object.keys(LINKED)];
  return Object.fromEntries(Object.entries(query).filter(([name]) => names.includes(name)));
}

/**
 * The coordinator searches only so long for one request, so a rare kind of game takes several.
 * @param {View} view
 * @param {'cursor'|'before'} direction
 * @param {string} from
 * @param {number} wanted
 */
export async function searchGames(view, direction, from, wanted) {
  /** @type {GamePage} */
  let found = {games: [], next: from, unknown: []};
  do {
    /** @type {GamePage} */
    const page = await request('games',
        {...filterOf(view.query), [direction]: found.next, limit: wanted - found.games.length});
    const parts = direction === 'cursor' ? [found.games, page.games] : [page.games, found.games];
    found = {...page, games: parts.flat()};
  } while (found.next && found.games.length < wanted && !view.signal.aborted);
  return found;
}

/**
 * @param {View} view
 * @param {(total: number, whole: boolean) => void} report
 */
async function countGames(view, report) {
  let [total, cursor] = [0, ''];
  do {
    const part = await request('games/count', {...filterOf(view.query), cursor});
    [total, cursor] = [total + part.count, part.next];
    report(total, !cursor);
  } while (cursor && !view.signal.aborted);
}

/**
 * @param {GameSummary[]} games
 * @param {Query} filter
 */
function gameTable(games, filter) {
  return table(['Game', 'Players', 'Result', 'Why', '>Plies', 'Rules'], games.map((game) => [
    link(`${game.job}.${game.number}`, ['games', game.job, game.number], filter),
    h('div', {class: 'players'}, game.players.map((name, side) =>
      h(game.result !== 'Drawn' && game.winners.includes(side) ? 'strong' : 'span', {}, swatch(side), name))),
    game.result, game.why, game.plies, game.game,
  ]));
}

/** @param {Record<string, string>} filter */
function filterForm(filter) {
  /** @param {Record<string, string>} values */
  function apply(values) {
    const kept = {...filter};
    if (values.engine !== filter.engine) delete kept.identity;
    if (values.opponent !== filter.opponent) delete kept.opponent_identity;
    go(address(['games'], {...kept, ...values}));
  }
  return form(apply,
      fields(engineField('Engine', {name: 'engine', value: filter.engine || '', placeholder: 'any'}),
          engineField('Against', {name: 'opponent', value: filter.opponent || '', placeholder: 'any'}),
          filterChoice('Its result, or Black\'s', 'result', ['win', 'draw', 'loss'], filter),
          filterChoice('Ending', 'ending', ENDINGS, filter),
          field('Job', {name: 'job', type: 'number', min: 1, value: filter.job || '', placeholder: 'any'}),
          submitButton('Filter')),
      h('div', {class: 'row tabs'}, Object.keys(LINKED).filter((name) => filter[name]).map((name) =>
        h('a', {href: address(['games'], {...filter, [name]: ''}), title: 'Remove this filter'},
            `${LINKED[name](filter[name])} ×`))));
}

/**
 * @param {GamePage} page
 * @param {Record<string, string>} filter
 */
function noGames({unknown}, filter) {
  if (unknown.length > 0) {
    const [{name, similar}] = unknown;
    const key = name === filter.engine ? 'engine' : 'opponent';
    return h('div', {class: 'empty'}, h('strong', {}, `No engine is called "${name}"`),
        similar.length > 0 && h('div', {class: 'row'}, note('Did you mean'),
            similar.map((other) => link(other, ['games'], {...filter, [key]: other}))));
  }
  return Object.keys(filter).length > 0 ?
      empty('No games match', 'Try a wider filter.') :
      empty('No games yet', 'Every game that a job plays is kept.', 'sumito match default material');
}

/** @param {View} view */
export function gamesPage(view) {
  const {cursor, before} = view.query;
  const filter = filterOf(view.query);
  /** How many games come before this page. */
  const skipped = parseInt(view.query.skipped, 10) || 0;
  view.root.append(heading('Games'), card('', filterForm(filter)));
  load(view, () => searchGames(view, before ? 'before' : 'cursor', before || cursor, PAGE), (page) => {
    const {games} = page;
    if (games.length === 0) return card('', noGames(page, filter));
    const place = h('span', {class: 'note total'},
        `${count(skipped + 1)}–${count(skipped + games.length)} of `);
    const total = place.appendChild(h('span', {}, '…'));
    countGames(view, (sum, whole) => update(total, whole ? count(sum) : `at least ${count(sum)}`))
        .catch(() => null);
    const next = before || page.next;
    const previous = skipped > PAGE &&
        {before: `${games[0].job}-${games[0].number - 1}`, skipped: skipped - PAGE};
    return card('', gameTable(games, filter), h('div', {class: 'row pager'}, place,
        (before || cursor) && link('← Previous page', ['games'], {...filter, ...previous}),
        next && link('Next page →', ['games'], {...filter, cursor: next, skipped: skipped + games.length})));
  });
}
