// Ratings and named weights, which several pages show.
import {precise} from '../base/format.js';
import {errorBarChart} from './charts.js';
import {table} from './tables.js';
import {card} from './widgets.js';

/**
 * A rating that is only a bound has no interval, and is grey.
 * @param {(Estimate & {name: string, regression?: boolean})[]} players
 */
export function ratingChart(players, title = 'Elo') {
  return errorBarChart(players.map(({name, elo, elo95, bound, regression}) => {
    const margin = bound ? 0 : elo95;
    const colour = regression ? 'bad' : bound && 'muted';
    return {label: name, value: elo, low: elo - margin, high: elo + margin, colour};
  }), title);
}

/** @param {Weight[]|undefined} weights */
export function weightsCard(weights) {
  return weights && card('Named weights', table(['Term', '>Weight', '>Std. error'],
      weights.map(({name, value, error}) => [name, precise(value), precise(error || null)])));
}
