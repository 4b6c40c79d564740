// Jobs that make data, weights, options or trees.
import {count, elo, percent, precise, score} from '../base/format.js';
import {EAGER_CHARTS, banded, barChart, lineChart} from '../parts/charts.js';
import {card, columns, note, tiles} from '../parts/widgets.js';

const MAX_PATHS = 200;

/** @type {Drawing<TrainReport>} */
export function trainReport({best, generations, players}, job, result) {
  const rated = generations.filter((one) => 'elo' in one);
  const champion = players.find(({name}) => name === best);
  const losses = (/** @type {'loss'|'validation_loss'} */ key) =>
    generations.filter((one) => one[key] !== null).map((one) => [one.generation, one[key]]);
  return [
    tiles([
      ['Best version', best],
      ['Elo over the start', champion ? elo(champion) : '–', job.engines[0]],
      ['Generations', generations.length,
        `${generations.filter(({promoted}) => promoted).length} promoted`],
      ['Games', count(job.games)],
    ]),
    generations.length > 0 && columns(
        card('Elo by generation', lineChart([{
          label: 'Elo', dots: true,
          points: [banded(0, 0, 0), ...rated.map((one) => banded(one.generation, one.elo, one.elo95))],
        }], {x: 'Generation', y: 'Elo'})),
        card('Loss by generation', lineChart([
          {label: 'Training', points: losses('loss'), dots: true},
          {label: 'Validation', points: losses('validation_loss'), colour: 'warn', dots: true},
        ], {x: 'Generation', y: 'Loss'}))),
    result,
  ];
}

/** @type {Drawing<FitReport>} */
export function fitReport(report, job, result) {
  return [
    tiles([
      ['Model', report.model, report.engine && `registered as ${report.engine}`],
      ['Loss', precise(report.loss)],
      ['Validation loss', precise(report.validation_loss)],
      ['Positions', count(report.positions),
        `${count(Math.round(report.positions_per_second))} a second`],
    ]),
    card('Loss by pass', lineChart(
        [{label: 'Loss', points: report.curve.map((loss, i) => [i + 1, loss]), dots: true}],
        {x: 'Pass', y: 'Loss'})),
    result,
  ];
}

/** @type {Drawing<SpsaReport>} */
export function spsaReport({parameters, trace, engine, games}, job, result) {
  const paths = parameters.slice(0, MAX_PATHS).map(({name, start, theta}, i) =>
    card(name, lineChart([
      {label: name,
        points: [[0, start], ...trace.map((point) => [point[0], point[i + 1]]), [games, theta]]},
      {label: '', points: [[0, start], [games, start]], colour: 'muted', dashed: true},
    ], {x: 'Games', y: 'Value, before rounding', lazy: i >= EAGER_CHARTS})));
  return [
    tiles([['Games', count(games)], ['Parameters', parameters.length], ['Tuned engine', engine || '–']]),
    result,
    columns(paths),
    parameters.length > MAX_PATHS && note(`Only the first ${MAX_PATHS} paths are drawn.`),
  ];
}

/** @type {Drawing<SelfPlayReport>} */
export function selfPlayReport(report, job, result) {
  const {first_player_wins: wins, draws} = report;
  return [
    tiles([
      ['Games', count(job.games)],
      ['Positions', count(report.positions)],
      ['First player\'s score', percent(report.first_player_score),
        `± ${percent(report.first_player_score95)}`],
      ['Plies in a game', count(report.plies), `± ${count(report.plies95)}`],
    ]),
    card('Results for the first player', barChart([
      {label: 'Won', value: wins, colour: 'good'},
      {label: 'Drawn', value: draws, colour: 'muted'},
      {label: 'Lost', value: job.games - wins - draws, colour: 'bad'},
    ], {x: 'Result', y: 'Games'})),
    result,
  ];
}

/** @type {Drawing<ExploreReport>} */
export function exploreReport({name, positions, value, solved, imported}, job, result) {
  return [
    tiles([['Tree', name],
      ['Positions', count(positions), imported && `${count(imported.games)} real games`],
      ['Root value', positions > 0 ? score(value) : '–', solved && `proven: ${solved}`]]),
    result,
  ];
}
