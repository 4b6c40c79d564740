// Ratings and named weights, which several pages show.
import {precise} from '../base/format.js';
import {errorBarChart} from './charts.js';
import {card, table} from './widgets.js';

/** @param {Player[]} players */
export function ratingChart(players) {
  return errorBarChart(players.map(({name, elo, elo95, regression}) =>
    ({label: name, value: elo, margin: elo95, colour: regression ? 'bad' : 'accent'})), 'Elo');
}

/** @param {Weight[]|undefined} weights */
export function weightsCard(weights) {
  return weights && card('Named weights', table(['Term', '>Weight', '>Std. error'],
      weights.map(({name, value, error}) => [name, precise(value), precise(error || null)])));
}
