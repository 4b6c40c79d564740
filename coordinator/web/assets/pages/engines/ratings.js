// Ratings across versions: those of a pool, and those of one family over its commits.
import {address, remember} from '../../base/address.js';
import {request} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {count, date, elo, percent, sentence, signed} from '../../base/format.js';
import {PENDING_MS, POLL_MS, follow} from '../../base/loading.js';
import {banded, lineChart} from '../../parts/charts.js';
import {choice, field} from '../../parts/controls.js';
import {ratingChart} from '../../parts/estimates.js';
import {commitLine, engineLink, familyLink, otherNames} from '../../parts/origins.js';
import {addSearch, pager, table} from '../../parts/tables.js';
import {badge, card, empty, heading, link, note, tabs} from '../../parts/widgets.js';

const PAGE = 25;
const ORDERS = {Engine: 'name', Elo: '-elo', Change: 'change', Games: '-games'};
const collator = new Intl.Collator('en', {numeric: true});

/**
 * @param {Player} player
 * @param {string|undefined} pooled
 */
function change({name, previous, change: difference = 0, change95 = 0, bound, regression}, pooled) {
  const text = bound ?
      elo({elo: difference, elo95: 0, bound}) : `${signed(difference)} ± ${change95.toFixed(1)}`;
  return previous && [
    link(text, ['compare'], {a: name, b: previous, pool: pooled}), ` on ${previous} `,
    regression && badge('regression', 'bad'),
  ];
}

/** @param {Player} player */
const nameCell = ({name, version, other_names: others}) =>
  [version ? engineLink(name) : name, otherNames(others)];

/** @param {Player} player */
const gamesLink = ({name, identity, pool, games}) =>
  link(count(games), ['games'], {engine: name, identity, pool});

/**
 * Shows the pool that the address names. If it names none, it is made to name the largest, which
 * another may overtake.
 * @param {View} view
 * @param {Path} path
 * @param {(player: Player) => boolean} wanted
 * @param {(players: Player[]) => Child} draw
 */
function followPool(view, path, wanted, draw) {
  const poolOf = (/** @type {Player} */ {pool, group = 1}) => group > 1 ? `${pool}, group ${group}` : pool;
  return follow(view, () => request('ratings', {pool: view.query.pool}), (/** @type {Ratings} */ ratings) => {
    if (ratings.pending) return h('p', {class: 'loading'}, 'Rating every stored game…');
    const players = ratings.players.filter(wanted);
    if (players.length === 0) {
      return card('', empty('No rated games yet', 'Matches, tests, tournaments and bisects count.',
          'sumito tournament default material greedy'));
    }
    const pools = [...new Set(players.map(poolOf))];
    const asked = (view.query.in || '').replace(/, group 1$/, '');
    const chosen = pools.find((pool) => pool === asked) ||
        pools.find((pool) => !asked || pool.startsWith(`${asked},`)) || asked;
    if (chosen !== view.query.in) remember(path, view.query = {...view.query, in: chosen});
    const isAbout = (/** @type {string} */ text) =>
      text.startsWith(`${chosen.split(', group ')[0]}: `) || text.startsWith('left out');
    return [
      tabs('Pools', pools.map((pool) =>
        [pool, address(path, {...view.query, in: pool, cursor: ''}), pool === chosen])),
      card(chosen, pools.includes(chosen) ?
          draw(players.filter((player) => poolOf(player) === chosen)) :
          note('This pool has no rated games.')),
      h('div', {},
          note('Margins are 95%. A regression is weaker than the version that it came from by more than ' +
              'the margin of their difference.'),
          ratings.notes.filter(isAbout).map((text) => note(`${sentence(text)}.`)),
          note(`As of ${date(ratings.time)}. `, link(
              view.query.pool ? 'Rate each limit apart' : 'Rate all limits of a game together', path,
              {pool: view.query.pool ? '' : 1, in: chosen.split(/[ ,]/)[0]}))),
    ];
  }, ({pending}) => pending ? PENDING_MS : 3 * POLL_MS);
}

/**
 * @param {Player[]} players
 * @param {Record<string, string>} query
 */
function chosenPlayers(players, {q = '', only, sort = ''}) {
  const words = q.toLowerCase().split(/\s+/);
  const found = players.filter(({name, other_names: others = [], family = '', regression}) =>
    (!only || regression) &&
    words.every((word) => [name, ...others, family].join('\n').toLowerCase().includes(word)));
  const key = sort.replace(/^-/, '');
  const number = (/** @type {Player} */ player) => Number(Reflect.get(player, key)) || 0;
  return found.sort((a, b) =>
    (key === sort ? 1 : -1) * (key === 'name' ? collator.compare(a.name, b.name) : number(a) - number(b)));
}

/** @param {View} view */
export function ratingsPage(view) {
  view.root.append(heading('Ratings'));
  const changeQuery = addSearch(view, ['ratings'], [
    field('Search', {name: 'q', type: 'search', value: view.query.q || '', placeholder: 'name, family'}),
    choice('Show', 'only', [['', 'every engine'], ['regressions']], view.query.only),
  ], () => refresh());
  const refresh = followPool(view, ['ratings'], () => true, (all) => {
    const players = chosenPlayers(all, view.query);
    if (players.length === 0) return note('No engines match.');
    const first = parseInt(view.query.cursor, 10) || 0;
    const shown = players.slice(first, first + PAGE);
    return [
      table(['Engine', '>Elo', 'Change', '>Games', '>Score', 'Family'], shown.map((player) => [
        nameCell(player), elo(player), change(player, view.query.pool), gamesLink(player),
        percent(player.points / player.games), familyLink(player.family),
      ]), {keys: ORDERS, now: view.query.sort || '-elo', change: changeQuery}),
      pager(['ratings'], view.query, players.length, PAGE),
      ratingChart(shown),
    ];
  });
}

/** @param {View} view */
export function familyPage(view) {
  const [family] = view.names;
  const path = ['families', family];
  view.root.append(heading(`Family ${family}`, link('Its registered engines', ['engines'], {family})));
  followPool(view, path, (player) => player.family === family, (players) => {
    players.sort((a, b) => Number(a.order) - Number(b.order));
    const names = players.map(({name, commit}) => commit ? commit.hash.slice(0, 7) : name);
    const falls = players.flatMap((player, i) => player.regression ? [[i, player.elo]] : []);
    const first = parseInt(view.query.cursor, 10) || 0;
    return [
      lineChart([
        {label: 'Elo', dots: players.length < 100, texts: players.map(elo),
          points: players.map((player, i) => banded(i, player.elo, player.bound ? 0 : player.elo95))},
        ...falls.length > 0 ? [{label: 'Regression', points: falls, colour: 'bad', marks: true}] : [],
      ], {x: 'Version, oldest first', y: 'Elo', names}),
      table(['Engine', 'Commit', '>Elo', 'Change', '>Games'],
          [...players].reverse().slice(first, first + PAGE).map((player) => [
            nameCell(player), commitLine(player.commit), elo(player), change(player, view.query.pool),
            gamesLink(player),
          ])),
      pager(path, view.query, players.length, PAGE),
    ];
  });
}
