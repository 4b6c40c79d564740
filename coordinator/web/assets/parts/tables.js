// Tables, and lists that are searched, sorted and paged through the address.
import {remember} from '../base/address.js';
import {h} from '../base/dom.js';
import {count} from '../base/format.js';
import {button, fields, form, valuesOf} from './controls.js';
import {card, link, note} from './widgets.js';

/** Text that is longer may break anywhere. */
const LONG_TEXT = 24;

/**
 * @param {string} text
 * @param {Sorting|null} sorting
 */
function headingCell(text, sorting) {
  const label = text.replace(/^>/, '');
  const attributes = {class: text.startsWith('>') && 'number', scope: 'col'};
  const first = sorting && sorting.keys[label];
  if (!sorting || !first) return h('th', attributes, label);
  const key = first.replace(/^-/, '');
  const order = {[key]: 'ascending', [`-${key}`]: 'descending'}[sorting.now] || 'none';
  const turned = order === 'ascending' ? `-${key}` : key;
  return h('th', {...attributes, 'aria-sort': order},
      button(label, () => sorting.change({sort: order === 'none' ? first : turned})));
}

/**
 * On a phone, each row of a wide one becomes a block in which the cells have labels.
 * @param {string[]} headings One that starts with '>' has its column aligned to the right.
 * @param {Child[][]} rows
 * @param {Sorting|null} sorting
 */
export function table(headings, rows, sorting = null) {
  /** @type {(content: Child, i: number) => Node} */
  const cell = (content, i) => {
    const text = headings[i] || '';
    const element = h('td', {'data-label': text.replace(/^>/, '')}, content);
    if (text.startsWith('>')) element.className = 'number';
    else if (String(element.textContent).length > LONG_TEXT) element.className = 'long';
    return element;
  };
  return h('div', {class: 'scroll'}, h('table', {class: headings.length > 3 && 'wide'},
      h('thead', {}, h('tr', {}, headings.map((text) => headingCell(text, sorting)))),
      h('tbody', {}, rows.map((row) => h('tr', {}, row.map(cell))))));
}

/**
 * Names and their values. Those that have none are left out.
 * @param {[string, Child][]} rows
 */
export const facts = (rows) => h('dl', {class: 'facts'},
    rows.filter(([, value]) => value).map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]));

/**
 * For a list whose cursor is an offset.
 * @param {Path} path
 * @param {Record<string, string>} query
 * @param {number} total
 * @param {number} size Of a page.
 */
export function pager(path, query, total, size) {
  const first = Math.min(total, parseInt(query.cursor, 10) || 0);
  const end = Math.min(total, first + size);
  return h('div', {class: 'row pager'},
      note(`${count(Math.min(end, first + 1))}–${count(end)} of ${count(total)}`),
      first > 0 && link('← Previous page', path, {...query, cursor: Math.max(0, first - size)}),
      end < total && link('Next page →', path, {...query, cursor: end}));
}

/**
 * For a list that can only be walked forwards.
 * @param {Path} path
 * @param {Query} query
 * @param {Cursor} next
 */
export function onwardPager(path, query, next) {
  return Boolean(query.cursor || next) && h('div', {class: 'row pager'},
      query.cursor && link('← First page', path, {...query, cursor: ''}),
      next && link('Next page →', path, {...query, cursor: next}));
}

/**
 * Adds fields that change a list as they are typed in.
 * @param {View} view
 * @param {Path} path
 * @param {Child} controls
 * @param {() => unknown} refresh
 * @return {(values: Record<string, string>) => void} Changes part of the query, as they do.
 */
export function addSearch(view, path, controls, refresh) {
  const change = (/** @type {Record<string, string>} */ values) => {
    view.query = {...view.query, ...values, cursor: ''};
    remember(path, view.query);
    refresh();
  };
  const element = form(change, fields(controls));
  element.setAttribute('role', 'search');
  element.oninput = element.onchange = () => {
    const values = valuesOf(element);
    if (Object.entries(values).some(([name, value]) => value !== (view.query[name] || ''))) change(values);
  };
  view.root.append(card('', element));
  return change;
}
