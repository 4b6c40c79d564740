// Who was dropped from a race, and when.
import {count, percent} from '../base/format.js';
import {barChart} from '../parts/charts.js';
import {ratingChart} from '../parts/estimates.js';
import {card, columns, note, tiles} from '../parts/widgets.js';

/** @type {Drawing<RaceReport>} */
export function raceReport({best, decided, margin, confidence, players, games}, job, result) {
  const lasted = players.map(({name, dropped_after: dropped}) => {
    const colour = dropped === null ? 'accent' : 'muted';
    return {label: name, value: dropped || games, colour: name === best ? 'good' : colour};
  }).sort((a, b) => b.value - a.value);
  const left = players.filter(({dropped_after: dropped}) => dropped === null).length;
  return [
    tiles([
      [decided ? 'Winner' : 'Leader', games > 0 ? best : '–',
        decided && `within ${margin} Elo of the best, ${percent(confidence, 0)} sure`],
      ['Still in the race', left, `of ${players.length}`],
      ['Games', count(games)],
    ]),
    games > 0 && columns(
        card('Who was dropped when', barChart(lasted, {x: 'Engine', y: 'Games of the race', across: true}),
            note('A grey bar ends where its engine was dropped.')),
        card('Strength', ratingChart(players, 'Elo against the leader'))),
    result,
  ];
}
