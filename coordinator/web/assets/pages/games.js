// Finding stored games.
import {address} from '../base/address.js';
import {request} from '../base/api.js';
import {h} from '../base/dom.js';
import {follow} from '../base/loading.js';
import {swatch} from '../parts/board.js';
import {card, choice, empty, field, form, heading, link, pager, table} from '../parts/widgets.js';

const PAGE = 25;
const ENDINGS = ['normal', 'repetition', 'ply limit', 'adjudication', 'time forfeit',
  'illegal move', 'engine exited', 'engine hung', 'engine flooded'];

/** @param {GameSummary} game */
export function resultText({players, winners}) {
  if (winners.length === players.length) return 'Drawn';
  return winners.length === 1 ? `${players[winners[0]]} won` : 'Shared';
}

/** @param {GameSummary[]} games */
function gameTable(games) {
  return table(['Game', 'Players', 'Result', '>Count', 'Ending', '>Plies', 'Rules'], games.map((game) => [
    link(`${game.job}.${game.number}`, ['games', game.job, game.number]),
    h('div', {class: 'players'}, game.players.map((name, side) =>
      h(game.winners.includes(side) ? 'strong' : 'span', {}, swatch(side), name))),
    resultText(game), game.material.join('–'), game.ending, game.plies, game.game,
  ]));
}

/** @param {Record<string, string>} query */
function filters(query) {
  const names = h('datalist', {id: 'engine-names'});
  request('engines', {limit: 500}).then(({engines}) => names.append(
      ...engines.map((/** @type {Engine} */ {name}) => h('option', {value: name}))), () => null);
  return form((values) => location.assign(address(['games'], values)), h('div', {class: 'fields'},
      field('Engine', {name: 'engine', value: query.engine || '', list: names.id, placeholder: 'any'}),
      choice('Its result, or Black\'s', 'result',
          [['', 'any'], ['win'], ['draw'], ['loss']], query.result),
      choice('Ending', 'ending', [['', 'any'], ...ENDINGS.map((name) => [name])], query.ending),
      field('Job', {name: 'job', type: 'number', min: 1, value: query.job || '', placeholder: 'any'}),
      h('button', {class: 'primary'}, 'Filter')), names);
}

/** @param {View} view */
export function gamesPage(view) {
  view.root.append(heading('Games'), card('', filters(view.query)));
  const nothing = Object.keys(view.query).length > 0 ?
      empty('No games match', 'Try a wider filter.') :
      empty('No games yet', 'Every game that a job plays is kept.', 'sumito match default material');
  /** @type {GameSummary[]} */
  const games = [];
  let cursor = view.query.cursor;
  // The coordinator searches only so long for one request, so a rare kind of game takes several.
  const searching = () => Boolean(cursor) && games.length < PAGE;
  const search = () => request('games', {...view.query, cursor, limit: PAGE - games.length});
  follow(view, search, (page) => {
    games.push(...page.games);
    cursor = page.next;
    return card('', games.length > 0 && gameTable(games), searching() ?
        h('p', {class: 'loading'}, `Searching, now at job ${parseInt(cursor, 10)}…`) :
        [games.length === 0 && nothing, pager(['games'], view.query, cursor)]);
  }, () => searching() ? 0 : Infinity);
}
