// The pieces that pages are made of.
import {address} from '../base/address.js';
import {Refusal} from '../base/api.js';
import {h} from '../base/dom.js';
import {sentence} from '../base/format.js';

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
 * @param {string[]} headings One that starts with '>' has its column aligned to the right.
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const style = headings.map((text) => text.startsWith('>') && 'number');
  return h('div', {class: 'scroll'}, h('table', {},
      h('thead', {}, h('tr', {}, headings.map((text, i) =>
        h('th', {class: style[i], scope: 'col'}, text.replace(/^>/, ''))))),
      h('tbody', {}, rows.map((row) =>
        h('tr', {}, row.map((cell, i) => h('td', {class: style[i]}, cell)))))));
}

/**
 * @param {string} text
 * @param {Tone} tone
 */
export const badge = (text, tone = 'plain') => h('span', {class: `badge ${tone}`}, text);

/**
 * @param {Child} content
 * @param {(string|number)[]} path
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

/** @param {unknown} error */
export function problem(error) {
  const needsToken = error instanceof Refusal && [401, 403].includes(error.status);
  return h('p', {class: 'notice bad', role: 'alert'},
      sentence(error instanceof Error ? error.message : String(error)),
      needsToken && '. Enter one with the Token button at the top.');
}

/**
 * Links to the first and the next page of a list.
 * @param {(string|number)[]} path
 * @param {Query} query
 * @param {Cursor} next
 */
export function pager(path, query, next) {
  return Boolean(query.cursor || next) && h('div', {class: 'row pager'},
      query.cursor && link('← First page', path, {...query, cursor: ''}),
      next && link('Next page →', path, {...query, cursor: next}));
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 */
export const field = (label, attributes) => h('label', {}, label, h('input', attributes));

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
 * @param {(values: Record<string, string>) => void} submit
 * @param {Child[]} content
 */
export function form(submit, ...content) {
  const element = h('form', {}, content);
  element.onsubmit = (event) => {
    event.preventDefault();
    const values = [...new FormData(element)].map(([name, value]) => [name, String(value)]);
    submit(Object.fromEntries(values));
  };
  return element;
}
