// A game's moves with their numbers, and the buttons that step through them.
import {h} from '../base/dom.js';
import {button} from '../parts/controls.js';
import {swatch} from './board.js';

/** @type {[key: string, sign: string, label: string, plies: number][]} */
const STEPS = [
  ['Home', '«', 'Start', -Infinity], ['ArrowLeft', '‹', 'Back', -1],
  ['ArrowRight', '›', 'Forward', 1], ['End', '»', 'End', Infinity],
];
export const STEP_KEYS = STEPS.map(([key]) => key);

/** @param {string} key One of STEP_KEYS. */
export const pliesOfKey = (key) => STEPS[STEP_KEYS.indexOf(key)][3];

/** @param {(plies: number) => unknown} step */
export const stepButtons = (step) => h('div', {class: 'row controls'},
    STEPS.map(([, sign, label, plies]) => button(sign, () => step(plies), {'aria-label': label})));

/** On a phone, the board may be far from what changed it. */
export function revealBoard() {
  const board = document.querySelector('.board');
  if (board) board.scrollIntoView({block: 'nearest'});
}

/**
 * @param {Move[]} moves
 * @param {number} ply
 * @param {(ply: number) => unknown} go
 * @param {number} random How many of the first were random.
 */
export function moveList(moves, ply, go, random = 0) {
  return h('div', {class: 'moves'}, moves.map(({move, seat, number}, i) => button(
      [h('span', {class: 'note'}, `${number}${seat === 0 ? '.' : '…'} `), swatch(seat), move],
      () => {
        go(i + 1);
        revealBoard();
      },
      {'tabindex': -1, 'aria-current': String(i + 1 === ply),
       'title': i < random && 'A random opening move'})));
}

/**
 * Scrolls the list, and not the page, to the move that is showing.
 * @param {HTMLElement} root
 */
export function centreMove(root) {
  const current = root.querySelector('.moves [aria-current=true]');
  if (current instanceof HTMLElement && current.parentElement) {
    current.parentElement.scrollTop = current.offsetTop - current.parentElement.clientHeight / 2;
  }
}
