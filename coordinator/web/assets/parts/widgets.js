// The pieces that pages are made of.
import {address} from '../base/address.js';
import {h} from '../base/dom.js';

/**
 * A page's heading, which also names the tab.
 * @param {string} title
 * @param {Child[]} details
 */
export function heading(title, ...details) {
  document.title = `${title} · Sumito`;
  return h('div', {class: 'heading'}, h('h1', {}, title), h('div', {class: 'row muted'}, details));
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const card = (title, ...content) =>
  h('section', {class: 'card'}, title && h('h2', {}, title), content);

/** @param {Child[]} cards */
export const columns = (...cards) => h('div', {class: 'columns'}, cards);

/** @param {Child[]} content */
export const note = (...content) => h('p', {class: 'note'}, content);

/** @param {[label: string, value: Child, detail?: Child][]} figures */
export function tiles(figures) {
  return h('dl', {class: 'tiles'}, figures.map(([label, value, detail]) =>
    h('div', {}, h('dt', {}, label), h('dd', {}, value), detail && h('dd', {class: 'note'}, detail))));
}

/**
 * @param {string} text
 * @param {Tone} tone
 */
export const badge = (text, tone = 'plain') => h('span', {class: `badge ${tone}`}, text);

/**
 * @param {Child} content
 * @param {Path} path
 * @param {Query} query
 */
export const link = (content, path, query = {}) => h('a', {href: address(path, query)}, content);

/** @param {string} text */
export const command = (text) => h('pre', {}, h('code', {}, text));

/**
 * What a page says when it has nothing to show.
 * @param {string} title
 * @param {string} advice
 * @param {string} example A command.
 */
export function empty(title, advice, example = '') {
  return h('div', {class: 'empty'}, h('strong', {}, title), note(advice), example && command(example));
}

/**
 * @param {string} label
 * @param {[text: string, href: string, current: boolean][]} choices
 */
export const tabs = (label, choices) => h('nav', {'class': 'tabs', 'aria-label': label},
    choices.map(([text, href, current]) => h('a', {href, 'aria-current': String(current)}, text)));
