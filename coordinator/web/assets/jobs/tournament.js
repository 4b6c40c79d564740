// Jobs among many engines: tournaments and bisects.
import {h} from '../base/dom.js';
import {SWEEP_ELO, count, percent, sentence} from '../base/format.js';
import {barChart} from '../parts/charts.js';
import {ratingChart} from '../parts/estimates.js';
import {table} from '../parts/tables.js';
import {card, columns, tiles} from '../parts/widgets.js';

/** A larger one would only repeat the result's own. */
const MAX_CROSS_TABLE = 12;

/** @param {TournamentReport} report */
function crossTable({players, cross_table: cells}) {
  const result = (/** @type {number} */ a, /** @type {number} */ b) => {
    const [own, other] = [cells[a][b], cells[b][a]];
    if (!own || !other) return h('span', {class: 'muted'}, '·');
    const tone = ['bad', 'plain', 'good'][1 + Math.sign(own.points - other.points)];
    return h('span', {class: `badge ${tone}`, title: `${own.games} games against ${players[b].name}`},
        `${count(own.points)} – ${count(other.points)}`);
  };
  return table(['Engine', ...players.map((_, i) => `>${i + 1}`)], players.map(({name}, a) =>
    [`${a + 1}. ${name}`, ...players.map((_, b) => result(a, b))]));
}

/** @type {Drawing<TournamentReport>} */
export function tournamentReport(report, job, result) {
  const {players, rounds} = report;
  return [
    result,
    card('Ratings', ratingChart(players)),
    players.length <= MAX_CROSS_TABLE && card('Cross table', crossTable(report)),
    rounds && card('Rounds', table(['Round', 'Pairings', 'Bye'], rounds.map(({pairings, bye}, i) =>
      [i + 1, pairings.map((pair) => h('div', {}, pair.join(' v '))), bye]))),
  ];
}

/** @type {Drawing<BisectReport>} */
export function bisectReport({culprit, verdict, confidence, versions, steps, ...rest}, job, result) {
  const chances = [
    ...versions.slice(1).map(({name, chance}) =>
      ({label: name, value: 100 * chance, colour: name === culprit ? 'bad' : 'accent'})),
    {label: 'no loss', value: 100 * rest.no_loss_chance, colour: 'good'},
  ];
  const measured = steps.filter((step) => Math.abs(step.elo) < SWEEP_ELO);
  const undecided = job.state === 'done' ? 'Inconclusive' : 'Not known yet';
  return [
    tiles([
      ['Version that lost strength', culprit || (verdict === 'inconclusive' ? undecided : sentence(verdict))],
      ['Confidence', percent(confidence)],
      ['Games', count(job.games), `${versions.length} versions`],
    ]),
    columns(
        card('Where the loss is', barChart(chances, {x: 'Version', y: 'Chance, %', across: true})),
        measured.length > 0 && card('Later over earlier',
            ratingChart(measured.map((step) => ({...step, name: `${step.earlier} → ${step.later}`}))))),
    result,
  ];
}
