// Jobs that make data, weights, options or trees.
import {count, duration, elo, percent, precise, score, signed} from '../base/format.js';
import {barChart, lineChart} from '../parts/charts.js';
import {weightsCard} from '../parts/estimates.js';
import {badge, card, columns, note, table, tiles} from '../parts/widgets.js';

const MOST_PATHS = 60;

/**
 * @param {TrainReport} report
 * @param {Job} job
 */
export function trainReport({best, generations}, job) {
  const rated = generations.filter((one) => 'elo' in one);
  const champion = rated.find(({name}) => name === best);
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
    generations.length === 0 ? note('The first generation is not complete yet.') : [
      columns(
          card('Elo by generation', lineChart([{
            label: 'Elo', dots: true,
            points: [[0, 0, 0], ...rated.map((one) => [one.generation, one.elo, one.elo95])],
          }], {x: 'Generation', y: 'Elo'})),
          card('Loss by generation', lineChart([
            {label: 'Training', points: losses('loss'), dots: true},
            {label: 'Validation', points: losses('validation_loss'), colour: 'warn', dots: true},
          ], {x: 'Generation', y: 'Loss'}))),
      card('Generations', table(
          ['Version', 'Gate', '>Gate Elo', '>Elo', '>Games', '>Nodes', '>Loss', '>Done after'],
          generations.map((one) => [
            one.name, one.promoted ? badge('promoted', 'good') : badge('rejected'),
            signed(one.gate_elo), 'elo' in one ? elo(one) : '–', count(one.games), count(one.nodes),
            precise(one.loss), duration(one.seconds),
          ]))),
    ],
  ];
}

/** @param {FitReport} report */
export function fitReport(report) {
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
    weightsCard(report.weights),
  ];
}

/**
 * @param {SpsaReport} report
 * @param {Job} job
 */
export function spsaReport({parameters, trace, engine}, job) {
  const paths = parameters.slice(0, MOST_PATHS).map(({name, start, theta}, i) =>
    card(name, lineChart([
      {label: name,
        points: [[0, start], ...trace.map((point) => [point[0], point[i + 1]]), [job.games, theta]]},
      {label: '', points: [[0, start], [job.games, start]], colour: 'muted', dashed: true},
    ], {x: 'Games', y: 'Value'})));
  return [
    tiles([
      ['Games', count(job.games)], ['Parameters', parameters.length], ['Tuned engine', engine || '–'],
    ]),
    card('Parameters', table(['Name', '>Start', '>Now', '>Change', '>Range'],
        parameters.map(({name, start, theta, min, max}) =>
          [name, precise(start), precise(theta), signed(theta - start, 2), `${min} to ${max}`]))),
    columns(paths),
    parameters.length > MOST_PATHS && note(`Only the first ${MOST_PATHS} paths are drawn.`),
  ];
}

/**
 * @param {SelfPlayReport} report
 * @param {Job} job
 */
export function selfPlayReport(report, job) {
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
  ];
}

/** @param {{name: string, positions: number, value: number}} report */
export function exploreReport({name, positions, value}) {
  return tiles([['Tree', name], ['Positions', count(positions)], ['Root value', score(value)]]);
}
