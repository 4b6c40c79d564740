// Strength against each option of a tune.
import {count, elo, precise, signed} from '../base/format.js';
import {barChart, lineChart} from '../parts/charts.js';
import {card, columns, command, note, table, tiles} from '../parts/widgets.js';

const MOST_CURVES = 24;

/**
 * @param {Effect} effect
 * @param {number} value
 */
const shown = ({choices}, value) => choices ? choices[value] : precise(value);

/** @param {Effect} effect */
function curveChart({name, choices, curve}) {
  const titles = {x: 'Value', y: 'Elo against the tuned value'};
  if (choices) {
    return barChart(curve.map(([at, value]) => ({label: choices[at], value, colour: 'accent'})), titles);
  }
  return lineChart([
    {label: name, points: curve.map(([at, value, low, high]) => [at, value, (high - low) / 2])},
  ], titles);
}

/** @param {TuneReport} report */
export function tuneReport(report) {
  const {effects, gain, gain95, check_games: fresh, model_games: games, overrides, engine} = report;
  const effective = effects.filter((effect) => effect.effective);
  return [
    tiles([
      ['Gain', gain === null ? '–' : elo({elo: gain, elo95: gain95}), `in ${count(fresh)} fresh games`],
      ['Games in the model', count(games)],
      ['Tuned engine', engine || '–'],
    ]),
    card('Options', table(['Option', '>Start', '>Tuned', '95% interval', '>Elo by the model'],
        effects.map((effect) => [
          effect.name, shown(effect, effect.start), shown(effect, effect.value),
          effect.effective && !effect.choices ? `${precise(effect.low)} to ${precise(effect.high)}` : '',
          effect.effective ? `${signed(effect.elo, 1)} ± ${effect.elo95}` : 'no measurable effect',
        ]))),
    card('Values', command(overrides)),
    columns(effective.slice(0, MOST_CURVES).map((effect) => card(effect.name, curveChart(effect)))),
    effective.length > MOST_CURVES && note(`Only the first ${MOST_CURVES} curves are drawn.`),
  ];
}
