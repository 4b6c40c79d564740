// Ratings across versions.
import {address} from '../base/address.js';
import {request} from '../base/api.js';
import {h} from '../base/dom.js';
import {count, date, elo, percent, sentence, signed} from '../base/format.js';
import {POLL_MS, follow} from '../base/loading.js';
import {ratingChart} from '../parts/estimates.js';
import {badge, card, empty, heading, link, note, table} from '../parts/widgets.js';

const PENDING_MS = 200;

/** @param {Player} player */
function change({previous, change: difference = 0, regression}) {
  return previous && [`${signed(difference)} on ${previous} `, regression && badge('regression', 'bad')];
}

/** @param {Player[]} players Strongest first. */
function poolView(players) {
  const byAge = [...players].sort((a, b) => (a.version || 0) - (b.version || 0) || a.elo - b.elo);
  return [
    ratingChart(byAge),
    table(['Engine', '>Elo', 'Change', '>Games', '>Score', ''], players.map((player) => [
      player.version ? link(player.name, ['engines', player.name]) : player.name,
      elo(player), change(player), count(player.games), percent(player.points / player.games),
      link('Games', ['games'], {engine: player.name}),
    ])),
  ];
}

/**
 * @param {Ratings} ratings
 * @param {Record<string, string>} query
 */
function ratingsView({pending, players, notes, time}, query) {
  if (pending) return h('p', {class: 'loading'}, 'Rating every stored game…');
  if (players.length === 0) {
    return card('', empty('No rated games yet', 'Matches, tests, tournaments and bisects count.',
        'sumito tournament default material greedy'));
  }
  const poolOf = (/** @type {Player} */ {pool, group}) => group ? `${pool}, group ${group}` : pool;
  const pools = [...new Set(players.map(poolOf))];
  const chosen = pools.includes(query.in) ? query.in : pools[0];
  const isAbout = (/** @type {string} */ text) =>
    text.startsWith(`${chosen.split(', group ')[0]}: `) || text.startsWith('left out');
  return [
    h('nav', {'class': 'tabs', 'aria-label': 'Pools'}, pools.map((pool) => h('a', {
      'href': address(['ratings'], {...query, in: pool}), 'aria-current': String(pool === chosen),
    }, pool))),
    card(chosen, poolView(players.filter((player) => poolOf(player) === chosen))),
    h('div', {},
        note('The chart has versions in the order of their registration, with 95% intervals. A ' +
            'regression is a fall of more than the two margins combined.'),
        notes.filter(isAbout).map((text) => note(`${sentence(text)}.`)),
        note(`As of ${date(time)}.`)),
  ];
}

/** @param {View} view */
export function ratingsPage(view) {
  const {pool} = view.query;
  view.root.append(heading('Ratings', pool ?
      link('Rate each limit apart', ['ratings']) :
      link('Rate all limits of a game together', ['ratings'], {pool: 1})));
  follow(view, () => request('ratings', {pool}), (ratings) => ratingsView(ratings, view.query),
      ({pending}) => pending ? PENDING_MS : 3 * POLL_MS);
}
