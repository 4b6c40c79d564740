// Stepping through one game.
import {address} from '../base/address.js';
import {download, request} from '../base/api.js';
import {h, update} from '../base/dom.js';
import {PROVEN, score} from '../base/format.js';
import {load} from '../base/loading.js';
import {drawBoard, swatch} from '../parts/board.js';
import {lineChart} from '../parts/charts.js';
import {badge, card, heading, link, note, problem} from '../parts/widgets.js';
import {resultText} from './games.js';

/** @type {[key: string, sign: string, label: string, plies: number][]} */
const STEPS = [
  ['Home', '«', 'Start', -Infinity], ['ArrowLeft', '‹', 'Back', -1],
  ['ArrowRight', '›', 'Forward', 1], ['End', '»', 'End', Infinity],
];

/**
 * With two sides, every score is turned to be the first player's.
 * @param {Game} game
 * @param {number} ply
 * @param {(ply: number) => void} go
 */
function scoreChart({board, moves, positions, players}, ply, go) {
  const scores = moves.flatMap(({score: value}, i) =>
    value === null ? [] : [{at: i + 1, value, side: positions[i].seat % board.sides}]);
  if (scores.length === 0) return note('These engines gave no scores.');
  const sizes = scores.map(({value}) => Math.abs(value)).filter((size) => size < PROVEN);
  const edge = 1.1 * Math.max(100, ...sizes);
  const two = board.sides === 2;
  /** @type {Series[]} */
  const series = players.map((name, side) => ({
    label: name,
    colour: ['accent', 'warn', 'bad', 'muted', 'good'][side],
    points: scores.filter((one) => one.side === side).map(({at, value}) =>
      [at, Math.max(-edge, Math.min(edge, two && side === 1 ? -value : value))]),
  })).filter(({points}) => points.length > 0);
  series.push({label: '', points: [[0, 0], [moves.length, 0]], colour: 'line'});
  series.push({label: '', points: [[ply, -edge], [ply, edge]], colour: 'muted', dashed: true});
  return lineChart(series, {x: 'Ply', y: two ? 'Score for Black' : 'Score for the mover',
    range: {min: -edge, max: edge}, pick: (x) => go(Math.round(x))});
}

/**
 * @param {Game} game
 * @param {Position} position
 */
function sides({board, players}, position) {
  const seats = Array.from({length: board.seats}, (_, seat) => seat);
  return h('ul', {class: 'sides'}, players.map((name, side) => h('li', {},
      seats.filter((seat) => seat % board.sides === side).map(swatch),
      h('span', {}, name),
      h('strong', {}, position.material[side]),
      h('span', {class: 'note'}, board.ejects ? 'ejected' : 'stones'))));
}

/**
 * @param {Game} game
 * @param {number} ply
 * @param {(ply: number) => void} go
 */
function replayView(game, ply, go) {
  const position = game.positions[ply];
  const last = game.moves[ply - 1];
  const played = last ? `: ${last.move}${last.score === null ? '' : ` (${score(last.score)})`}` : '';
  return [
    card('',
        drawBoard(game.board, position, last ? last.steps : []),
        h('div', {class: 'row controls'}, STEPS.map(([, sign, label, plies]) => h('button',
            {'type': 'button', 'aria-label': label, 'onclick': () => go(ply + plies)}, sign))),
        h('p', {'class': 'ply', 'aria-live': 'polite'}, `Ply ${ply} of ${game.plies}${played}`),
        note('Step with ← and →, Home and End.')),
    h('div', {class: 'stack'},
        card('', sides(game, position), h('code', {class: 'fen'}, position.fen)),
        card('Scores', scoreChart(game, ply, go)),
        card('Moves', h('div', {class: 'moves'}, game.moves.map(({move}, i) => h('button', {
          'type': 'button', 'tabindex': -1, 'aria-current': String(i + 1 === ply),
          'title': i < game.opening_plies && 'A random opening move', 'onclick': () => go(i + 1),
        }, swatch(game.positions[i].seat), move))))),
  ];
}

/**
 * @param {View} view
 * @param {Game} game
 */
function startReplay(view, game) {
  const region = h('div', {class: 'columns replay'});
  let ply = 0;
  /** @param {number} wanted */
  function go(wanted) {
    ply = Math.max(0, Math.min(game.moves.length, wanted));
    update(region, replayView(game, ply, go));
    history.replaceState(null, '', address(['games', game.job, game.number], {ply}));
    const current = region.querySelector('.moves [aria-current=true]');
    if (current instanceof HTMLElement && current.parentElement) {
      current.parentElement.scrollTop = current.offsetTop - current.parentElement.clientHeight / 2;
    }
  }
  addEventListener('keydown', (event) => {
    const step = STEPS.find(([key]) => key === event.key);
    if (!step || event.altKey || event.metaKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    go(ply + step[3]);
  }, {signal: view.signal});
  view.root.append(region);
  go(parseInt(view.query.ply, 10) || 0);
}

/** @param {View} view */
export function replayPage(view) {
  const [job, number] = view.names.map(encodeURIComponent);
  const path = `jobs/${job}/games/${number}`;
  const save = () => download(`${path}.pgn`, `sumito-${job}-${number}.pgn`)
      .catch((error) => view.root.prepend(problem(error)));
  load(view, () => request(path), (/** @type {Game} */ game) => {
    startReplay(view, game);
    return heading([...new Set(game.players)].join(' v '), badge(game.game),
        badge(resultText(game), 'accent'), game.ending !== 'normal' && `${game.ending} ${game.reason}`,
        link(`Game ${game.number} of job ${game.job}`, ['jobs', game.job]),
        h('button', {type: 'button', onclick: save}, 'Download PGN'));
  });
}
