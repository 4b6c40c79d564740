// Two engines side by side.
import {address, go} from '../../base/address.js';
import {request} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {count, elo} from '../../base/format.js';
import {PENDING_MS, POLL_MS, follow} from '../../base/loading.js';
import {engineField, fields, form, submitButton} from '../../parts/controls.js';
import {table} from '../../parts/tables.js';
import {card, empty, heading, link, note, tiles} from '../../parts/widgets.js';
import {partsOf} from './engine.js';

/** @param {Comparison} comparison */
function strength({a, b, pools}) {
  if (pools.length === 0) {
    return card('Strength', a.identity === b.identity ? note('These are two names of one engine.') :
        empty('No rated games link these two', 'A match between them, or against a third, would.'));
  }
  const both = {engine: a.name, identity: a.identity, opponent: b.name, opponent_identity: b.identity};
  return pools.map(({pool, difference, head_to_head: met}) => [h('h2', {}, pool), tiles([
    ['Difference in Elo', elo(difference), `${a.name} over ${b.name}, from all rated games`],
    ['Head to head', met ? `${count(met.points)} – ${count(met.games - met.points)}` : '–',
      met ? link('Their games', ['games'], {...both, pool}) : 'they never met'],
    ['Elo head to head', met ? elo(met) : '–', met && `from those ${count(met.games)} games alone`],
  ])]);
}

/** @param {Comparison} comparison */
function contents({a, b}) {
  const names = [...new Set([...Object.keys(a.options), ...Object.keys(b.options)])];
  const differing = names.filter((name) => a.options[name] !== b.options[name]);
  const other = partsOf(b);
  const parts = partsOf(a).map(([name, value], i) => [name, value, other[i][1]]);
  const option = (/** @type {Engine} */ {options}, /** @type {string} */ name) =>
    name in options ? options[name] : '–';
  return [
    card('Options that differ',
        differing.length > 0 && table(['Option', a.name, b.name],
            differing.map((name) => [name, option(a, name), option(b, name)])),
        note(`${differing.length} of ${names.length} differ.`)),
    card('What they are', table(['', a.name, b.name], parts.filter(([, first, second]) => first || second))),
  ];
}

/** @param {View} view */
export function comparePage(view) {
  const {a = '', b = '', job, pool} = view.query;
  view.root.append(heading('Compare'));
  view.root.append(card('', form((values) => go(address(['compare'], {...values, pool})), fields(
      engineField('Engine', {name: 'a', value: a, required: true}),
      engineField('Against', {name: 'b', value: b, required: true}),
      submitButton('Compare')))));
  if (!job && !(a && b)) return;
  follow(view, () => request('compare', view.query), (/** @type {Comparison} */ comparison) => {
    if (comparison.pending) return h('p', {class: 'loading'}, 'Rating every stored game…');
    return [strength(comparison), contents(comparison)];
  }, ({pending}) => pending ? PENDING_MS : 3 * POLL_MS);
}
