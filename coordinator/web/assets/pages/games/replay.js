// Stepping through one game, and on to the next that the list's filter has.
import {address, go, remember} from '../../base/address.js';
import {download, request} from '../../base/api.js';
import {h, update} from '../../base/dom.js';
import {sentence} from '../../base/format.js';
import {collectKeys} from '../../base/keys.js';
import {load} from '../../base/loading.js';
import {drawBoard, swatch} from '../../boards/board.js';
import {
  STEP_KEYS, centreMove, moveList, pliesOfKey, revealBoard, stepButtons,
} from '../../boards/move_list.js';
import {scoreChart, scoreText} from '../../boards/score_chart.js';
import {actionButton} from '../../parts/controls.js';
import {attempt} from '../../parts/notices.js';
import {badge, card, heading, link, note} from '../../parts/widgets.js';
import {filterOf, searchGames} from './games.js';

/**
 * @param {Game} game
 * @param {Position} position
 */
function sides({board, players, limits}, position) {
  const seats = Array.from({length: board.seats}, (_, seat) => seat);
  return h('ul', {class: 'sides'}, players.map((name, side) => h('li', {},
      seats.filter((seat) => seat % board.sides === side).map(swatch),
      h('span', {}, name, !name.includes(limits[side]) && h('span', {class: 'note'}, ` ${limits[side]}`)),
      h('strong', {}, position.material[side]),
      h('span', {class: 'note'}, board.ejects ? 'ejected' : 'stones'))));
}

/**
 * @param {Game} game
 * @param {number} ply
 */
function plyText({board, moves, plies}, ply) {
  if (ply === 0) return `Ply 0 of ${plies}`;
  const {move, seat, score} = moves[ply - 1];
  const scored = score === null ? '' : `, scored ${scoreText(board, {seat, score})}`;
  return `Ply ${ply} of ${plies}: ${move}${scored}`;
}

/**
 * @param {Game} game
 * @param {number} ply
 * @param {(ply: number) => void} show
 */
function replayView(game, ply, show) {
  const position = game.positions[ply];
  const pick = (/** @type {number} */ wanted) => {
    show(wanted);
    revealBoard();
  };
  return [
    card('',
        drawBoard(game.board, position, ply > 0 ? game.moves[ply - 1].steps : []),
        stepButtons((plies) => show(ply + plies)),
        h('p', {'class': 'ply', 'aria-live': 'polite'}, plyText(game, ply)),
        note('Step with ← and →, Home and End. N and P go to the next and the previous game.')),
    h('div', {class: 'stack'},
        card('', moveList(game.moves, ply, show, game.opening_plies)),
        card('', scoreChart(game, ply, pick)),
        card('', sides(game, position), h('code', {class: 'fen'}, position.fen),
            link('Analyse this position', ['analysis'],
                {game: game.game, blocked: game.blocked, fen: position.fen}))),
  ];
}

/**
 * @param {View} view
 * @param {Game} game
 * @param {(handle: KeyHandler) => void} deliverKeys
 */
function startReplay(view, game, deliverKeys) {
  const {job, number} = game;
  const filter = filterOf(view.query);
  const region = h('div', {class: 'columns replay'});
  let ply = 0;
  /** @param {number} wanted */
  function show(wanted) {
    ply = Math.max(0, Math.min(game.moves.length, wanted));
    update(region, replayView(game, ply, show));
    remember(['games', job, number], {...filter, ply});
    centreMove(region);
  }
  /** @param {boolean} later */
  async function goBeside(later) {
    const {games: [other]} = await (later ?
        searchGames(view, 'cursor', `${job}-${number}`, 1) :
        searchGames(view, 'before', `${job}-${number - 1}`, 1));
    if (view.signal.aborted) return;
    if (!other) throw new Error(`this is the ${later ? 'last' : 'first'} game of the list`);
    // Back then leads to the list.
    go(address(['games', other.job, other.number], filter), true);
  }
  view.root.append(region);
  show(parseInt(view.query.ply, 10) || 0);
  deliverKeys((key) => STEP_KEYS.includes(key) ?
      show(ply + pliesOfKey(key)) : attempt(() => goBeside(key === 'n')));
  return [
    actionButton('Previous game', () => goBeside(false)), actionButton('Next game', () => goBeside(true)),
  ];
}

/** @param {View} view */
export function replayPage(view) {
  const [job, number] = view.names.map(encodeURIComponent);
  const path = `jobs/${job}/games/${number}`;
  const deliverKeys = collectKeys(view, [...STEP_KEYS, 'n', 'p']);
  load(view, () => request(path), (/** @type {Game} */ game) => heading(
      [...new Set(game.players)].join(' v '), badge(game.game), badge(game.result, 'accent'),
      h('span', {class: 'why'}, sentence(game.why)),
      link(`Game ${game.number} of job ${game.job}`, ['jobs', game.job]),
      h('div', {class: 'row small'}, startReplay(view, game, deliverKeys),
          actionButton('Download PGN', () => download(`${path}.pgn`, `sumito-${job}-${number}.pgn`)))));
}
