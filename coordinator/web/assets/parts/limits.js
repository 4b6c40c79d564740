// The two fields that give a search limit.
import {h} from '../base/dom.js';
import {field} from './controls.js';

const LIMITS = {
  nodes: {text: 'Nodes a move', usual: '2000'},
  depth: {text: 'Depth', usual: '4'},
  movetime: {text: 'Milliseconds a move', usual: '20'},
  tc: {text: 'Clock, as 8+0.08', usual: '1+0.01'},
};

/**
 * A number that suits one kind of limit is absurd for another, so each kind has its own.
 * @param {Record<string, string>} values
 */
export function limitFields(values, usualNodes = LIMITS.nodes.usual) {
  const kinds = {...LIMITS, nodes: {...LIMITS.nodes, usual: usualNodes}};
  const usual = (/** @type {string} */ kind) => Reflect.get(kinds, kind).usual;
  const chosen = Object.keys(kinds).includes(values.limit) ? values.limit : 'nodes';
  /** @param {{target: HTMLSelectElement}} event */
  function onchange({target}) {
    const amount = /** @type {HTMLFormElement} */ (target.form).elements.namedItem('amount');
    /** @type {HTMLInputElement} */ (amount).value = usual(target.value);
  }
  return [
    h('label', {}, 'Limit', h('select', {name: 'limit', onchange}, Object.entries(kinds).map(
        ([value, {text}]) => h('option', {value, selected: value === chosen}, text)))),
    field('Amount', {name: 'amount', value: values.amount || usual(chosen), required: true}),
  ];
}

/**
 * A form's values as the coordinator takes them.
 * @param {Record<string, string>} values
 */
export const withLimit = ({limit, amount, ...values}) => limit ? {...values, [limit]: amount} : values;
