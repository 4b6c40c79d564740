// Jobs among many engines: tournaments and bisects.
import {h} from '../base/dom.js';
import {count, elo, percent, sentence} from '../base/format.js';
import {barChart, errorBarChart} from '../parts/charts.js';
import {ratingChart} from '../parts/estimates.js';
import {card, columns, note, table, tiles} from '../parts/widgets.js';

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

/** @param {TournamentReport} report */
export function tournamentReport(report) {
  const {players, rounds} = report;
  const headings = ['Engine', '>Points', '>Games', '>Elo', '>Sonneborn–Berger'];
  const standings = table(rounds ? [...headings, '>Buchholz'] : headings, players.map((player, i) => [
    `${i + 1}. ${player.name}`, count(player.points), count(player.games), elo(player),
    count(player.sonneborn_berger), ...rounds ? [count(player.buchholz)] : [],
  ]));
  return [
    card(`Standings, ${report.format}`, standings, report.notes.map((text) => note(sentence(text)))),
    card('Cross table', crossTable(report)),
    card('Ratings', ratingChart(players)),
    rounds && card('Rounds', table(['Round', 'Pairings', 'Bye'], rounds.map(({pairings, bye}, i) =>
      [i + 1, pairings.map((pair) => h('div', {}, pair.join(' v '))), bye]))),
  ];
}

/**
 * @param {BisectReport} report
 * @param {Job} job
 */
export function bisectReport({culprit, verdict, confidence, versions, steps, ...rest}, job) {
  const chances = [
    ...versions.slice(1).map(({name, chance}) =>
      ({label: name, value: 100 * chance, colour: name === culprit ? 'bad' : 'accent'})),
    {label: 'no loss', value: 100 * rest.no_loss_chance, colour: 'good'},
  ];
  return [
    tiles([
      ['Version that lost strength', culprit || sentence(verdict)],
      ['Confidence', percent(confidence)],
      ['Games', count(job.games), `${versions.length} versions`],
    ]),
    columns(
        card('Where the loss is', barChart(chances, {x: 'Version', y: 'Chance, %'})),
        card('Later over earlier', errorBarChart(steps.map((step) =>
          ({label: `${step.earlier} → ${step.later}`, value: step.elo, margin: step.elo95})), 'Elo'))),
    card('Steps', table(['Earlier', 'Later', '>Games', '>Elo of the later'],
        steps.map((step) => [step.earlier, step.later, count(step.games), elo(step)]))),
  ];
}
