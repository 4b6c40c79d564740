// Strength against each option of a tune.
import {count, eloOfMatch, precise} from '../base/format.js';
import {EAGER_CHARTS, errorBarChart, lineChart} from '../parts/charts.js';
import {card, columns, command, note, tiles} from '../parts/widgets.js';

const AXIS = 'Elo against the tuned value';

/**
 * @param {Effect} effect
 * @param {boolean} lazy
 */
function curveChart({name, choices, curve, start, value: tuned}, lazy) {
  if (choices) {
    return errorBarChart(curve.map(([at, value, low, high]) =>
      ({label: choices[at], value, low, high, colour: at === tuned ? 'good' : 'accent'})), AXIS, lazy);
  }
  const ends = curve.flatMap((point) => point.slice(2));
  /** @type {(label: string, at: number, colour: string) => Series} */
  const upright = (label, at, colour) => ({
    label, colour, dashed: true, texts: [precise(at), precise(at)],
    points: [[at, Math.min(...ends)], [at, Math.max(...ends)]],
  });
  return lineChart([{label: name, points: curve}, upright('Start', start, 'muted'),
      upright('Tuned', tuned, 'good')],
      {x: 'Value', y: AXIS, lazy});
}

/** @type {Drawing<TuneReport>} */
export function tuneReport(report, job, result) {
  const {effects, check, check_games: fresh, model_games: games, overrides, engine} = report;
  const drawn = effects.filter(({curve}) => curve.length > 0)
      .sort((a, b) => Number(b.effective) - Number(a.effective));
  return [
    tiles([
      ['Gain', check ? eloOfMatch(check) : '–', `in ${count(fresh)} fresh games`],
      ['Games in the model', count(games)],
      ['Tuned engine', engine || '–'],
    ]),
    result,
    card('Values', command(overrides)),
    columns(drawn.map((effect, i) => card(effect.name, curveChart(effect, i >= EAGER_CHARTS),
        !effect.effective && note('No measurable effect.')))),
  ];
}
