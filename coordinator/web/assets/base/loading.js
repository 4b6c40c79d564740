// Getting a page's data, once or again and again.
import {problem} from '../parts/notices.js';
import {Refusal} from './api.js';
import {h, update} from './dom.js';

export const POLL_MS = 2000;
/** For an answer that the coordinator is still working out. */
export const PENDING_MS = 50;

/**
 * Adds a region to the page, and keeps it showing what `draw` makes of what `get` gives. Without
 * an answer it keeps what it has, and tries again. A hidden tab asks nothing.
 * @template T
 * @param {View} view
 * @param {() => Promise<T>} get
 * @param {(data: T) => Child} draw
 * @param {(data: T) => number} pause Milliseconds until the next time, or Infinity.
 * @return {() => Promise<void>} Updates it at once.
 */
export function follow(view, get, draw, pause = () => POLL_MS) {
  const region = h('div', {class: 'stack'}, h('p', {class: 'loading'}, 'Loading…'));
  view.root.append(region);
  let timer = 0;
  let turns = 0;
  let wait = POLL_MS;
  const refresh = async () => {
    const turn = ++turns;
    const wanted = () => turn === turns && !view.signal.aborted;
    clearTimeout(timer);
    wait = POLL_MS;
    try {
      if (turn === 1 || !document.hidden) {
        const data = await get();
        if (!wanted()) return;
        update(region, draw(data));
        view.drawn();
        wait = pause(data);
      }
    } catch (error) {
      if (wanted() && !(error instanceof Refusal && error.status === 0)) update(region, problem(error));
    }
    if (wanted() && wait < Infinity) refreshAfter(wait);
  };
  const refreshAfter = (/** @type {number} */ delay) => {
    timer = setTimeout(refresh, delay);
  };
  view.signal.addEventListener('abort', () => clearTimeout(timer));
  addEventListener('tokenchange', () => wait < Infinity && refresh(), {signal: view.signal});
  refresh();
  return refresh;
}

/**
 * The same, for what does not change.
 * @template T
 * @param {View} view
 * @param {() => Promise<T>} get
 * @param {(data: T) => Child} draw
 */
export const load = (view, get, draw) => follow(view, get, draw, () => Infinity);
