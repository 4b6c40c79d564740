// Matches and sequential tests.
import {SWEEP_ELO, count, elo, eloOfMatch, percent, signed} from '../base/format.js';
import {banded, barChart, lineChart} from '../parts/charts.js';
import {badge, card, columns, note, tiles} from '../parts/widgets.js';

/** @param {MatchReport} report */
function verdict({verdict: name, elo0, elo1, elo_model: model}) {
  const words = {H1: badge('H1 accepted', 'good'), H0: badge('H0 accepted', 'bad')};
  return /** @type {[string, Child, Child]} */ ([
    'Verdict', name === 'H1' || name === 'H0' ? words[name] : badge('undecided'),
    `H0: ${elo0}, H1: ${elo1} ${model} Elo`,
  ]);
}

/**
 * @param {MatchReport} report
 * @param {number[][]} trace
 */
function likelihoodChart(report, trace) {
  const end = trace[trace.length - 1][0];
  const bound = (/** @type {number} */ level) => [[0, level], [end, level]];
  return lineChart([
    {label: 'LLR', points: [[0, 0], ...trace.map(([games, , , llr]) => [games, llr])]},
    {label: 'Accept H1', points: bound(report.llr_upper), colour: 'good', dashed: true},
    {label: 'Accept H0', points: bound(report.llr_lower), colour: 'bad', dashed: true},
  ], {x: 'Games', y: 'Log-likelihood ratio'});
}

/** @param {number[][]} whole */
function eloChart(whole) {
  const trace = whole.filter(([, value], i) => Math.abs(value) < SWEEP_ELO || i === whole.length - 1);
  // The first few intervals are so wide that they would flatten the rest.
  const settled = trace.slice(Math.floor(trace.length / 8));
  const ends = settled.flatMap(([, value, margin]) => [value - 1.1 * margin, value + 1.1 * margin]);
  return lineChart([
    {label: 'Elo', points: trace.map(([games, value, margin]) => banded(games, value, margin))},
    {label: '', points: trace.map(([games]) => [games, 0]), colour: 'muted', dashed: true},
  ], {x: 'Games', y: 'Elo', range: {min: Math.min(-5, ...ends), max: Math.max(5, ...ends)}});
}

/** @param {MatchReport} report */
function pentanomial({penta, engines}) {
  const colours = ['bad', 'bad', 'muted', 'good', 'good'];
  const bars = ['0', '½', '1', '1½', '2'].map((label, i) =>
    ({label, value: penta[i], colour: colours[i]}));
  return [
    barChart(bars, {x: 'Points from a pair', y: 'Pairs'}),
    note(`For ${engines[0]}: [${penta.join(', ')}]`),
  ];
}

/** @type {Drawing<MatchReport>} */
export function matchReport(report, job, result) {
  if (report.games === 0) return result;
  const sound = !report.elo95_is_unsound;
  const sequential = job.kind === 'sprt';
  const trace = [
    ...report.trace.filter(([games]) => games < report.games),
    [report.games, report.elo, report.elo95, report.llr],
  ];
  /** @type {[string, Child, Child][]} */
  const figures = [
    ['Elo', eloOfMatch(report), report.engines.join(' over ')],
    ['Games', count(report.games),
      `${count(report.wins)} won, ${count(report.draws)} drawn, ${count(report.losses)} lost`],
  ];
  if (sound) {
    figures.push(['Chance of being stronger', percent(report.los),
      `normalized Elo ${elo({elo: report.nelo, elo95: report.nelo95})}`]);
  }
  if (sequential) {
    figures.unshift(verdict(report), ['Log-likelihood ratio', signed(report.llr, 2),
      `bounds ${signed(report.llr_lower, 2)} and ${signed(report.llr_upper, 2)}`]);
  }
  return [
    tiles(figures),
    sequential && card('Log-likelihood ratio between its bounds', likelihoodChart(report, trace)),
    columns(sound && card('Elo, with its 95% interval', eloChart(trace)),
        card('Pentanomial', pentanomial(report))),
    result,
  ];
}
