// The engines' scores through a game. With two sides, every score is turned to be Black's.
import {PROVEN, exactScore} from '../base/format.js';
import {lineChart} from '../parts/charts.js';
import {note} from '../parts/widgets.js';
import {colourName} from './board.js';

/**
 * @param {Board} board
 * @param {{seat: number, score: number}} move
 * @return {number} As the chart shows it.
 */
const charted = ({sides}, {seat, score}) => sides === 2 && seat % 2 === 1 ? -score : score;

/**
 * Says whose score it is.
 * @param {Board} board
 * @param {{seat: number, score: number}} move
 */
export function scoreText(board, move) {
  const own = `${exactScore(move.score)} for ${colourName(move.seat)}`;
  return board.sides === 2 && move.seat % 2 === 1 ?
      `${own}, so ${exactScore(-move.score, false)} for Black` : own;
}

/**
 * Each line has its side's colour. A proven result is drawn at the edge.
 * @param {Game} game
 * @param {number} ply
 * @param {(ply: number) => void} go
 */
export function scoreChart({board, moves, players}, ply, go) {
  const scored = moves.flatMap(({score, seat}, i) => score === null ? [] : [{at: i + 1, score, seat}]);
  if (scored.length === 0) return note('These engines gave no scores.');
  const edge = 1.1 *
      Math.max(100, ...scored.map(({score}) => Math.abs(score)).filter((size) => size < PROVEN));
  /** @type {Series[]} */
  const series = players.map((_, side) => {
    const own = scored.filter(({seat}) => seat % board.sides === side);
    return {
      label: `${colourName(side)}'s engine`,
      colour: `seat${side}`,
      points: own.map((move) => [move.at, Math.max(-edge, Math.min(edge, charted(board, move)))]),
      texts: own.map((move) => scoreText(board, move)),
    };
  }).filter(({points}) => points.length > 0);
  series.push({label: '', points: [[0, 0], [moves.length, 0]], colour: 'line'});
  series.push({label: '', points: [[ply, -edge], [ply, edge]], colour: 'muted', dashed: true});
  const chart = lineChart(series, {x: 'Ply', y: board.sides === 2 ? 'Score for Black' : 'Score for the mover',
    range: {min: -edge, max: edge}, pick: (x) => go(Math.round(x))});
  chart.className = 'scores';
  return chart;
}
