// Fields, forms and buttons.
import {request} from '../base/api.js';
import {h} from '../base/dom.js';
import {attempt} from './notices.js';

/**
 * @param {string} label
 * @param {Attributes} attributes
 */
export const field = (label, attributes) =>
  h('label', {}, label, h('input', {autocapitalize: 'off', spellcheck: 'false', ...attributes}));

/**
 * @param {string} label
 * @param {string} name
 * @param {string[][]} options Each is a value and, if it differs, its text.
 * @param {string} chosen
 */
export function choice(label, name, options, chosen = '') {
  return h('label', {}, label, h('select', {name}, options.map(([value, text = value]) =>
    h('option', {value, selected: value === chosen}, text))));
}

/**
 * A choice that may be left open. It also offers the value in the address, whatever that is.
 * @param {string} label
 * @param {string} name
 * @param {string[]} values
 * @param {Record<string, string>} query
 */
export function filterChoice(label, name, values, query) {
  const all = [...new Set([...values, query[name]])].filter(Boolean);
  return choice(label, name, [['', 'any'], ...all.map((value) => [value])], query[name]);
}

/**
 * A field for an engine, which suggests registered names as it is typed.
 * @param {string} label
 * @param {Attributes} attributes
 */
export function engineField(label, attributes) {
  const id = `engines-for-${attributes.name}`;
  /** @param {{target: HTMLInputElement}} event */
  async function suggest({target}) {
    const typed = target.value;
    const {engines} = await request('engines', {q: typed}).catch(() => ({engines: []}));
    if (!target.list || target.value !== typed) return;
    target.list.replaceChildren(...[...engines.map((/** @type {Engine} */ {name}) => name),
      'default', 'material', 'greedy', 'random'].map((value) => h('option', {value})));
  }
  return [
    field(label, {...attributes, list: id, autocomplete: 'off', onfocus: suggest, oninput: suggest}),
    h('datalist', {id}),
  ];
}

/** @param {Child[]} content */
export const fields = (...content) => h('div', {class: 'fields'}, content);

/**
 * @param {HTMLFormElement} element
 * @return {Record<string, string>}
 */
export const valuesOf = (element) =>
  Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));

/** @type {WeakSet<EventTarget>} */
const working = new WeakSet();

/**
 * Ignores the control until its action has ended.
 * @param {EventTarget} control
 * @param {() => unknown} action
 */
async function actOnce(control, action) {
  if (working.has(control)) return;
  working.add(control);
  await attempt(action);
  working.delete(control);
}

/**
 * @param {(values: Record<string, string>, element: HTMLFormElement) => unknown} submit
 * @param {Child[]} content
 */
export function form(submit, ...content) {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const element = /** @type {HTMLFormElement} */ (event.currentTarget);
    actOnce(element, () => submit(valuesOf(element), element));
  }
  return h('form', {class: 'stack', onsubmit}, content);
}

/**
 * The second click of a double one may land on what the first has put there, so it does nothing.
 * @param {MouseEvent} event
 */
const isSecondClick = (event) => event.detail > 1;

/** @param {string} text */
export const submitButton = (text) =>
  h('button', {class: 'primary', onclick: (/** @type {MouseEvent} */ event) => !isSecondClick(event)}, text);

/**
 * A button that asks something of the coordinator.
 * @param {string} text
 * @param {() => unknown} action
 * @param {boolean} enabled One that is not keeps its place, and the focus.
 */
export function actionButton(text, action, enabled = true) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (enabled && event.currentTarget && !isSecondClick(event)) actOnce(event.currentTarget, action);
  }
  return h('button', {'type': 'button', 'aria-disabled': String(!enabled), onclick}, text);
}

/**
 * A button that changes only the page.
 * @param {Child} content
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export const button = (content, onclick, attributes = {}) =>
  h('button', {type: 'button', onclick, ...attributes}, content);
