// Setting a position up on the board.
import {h} from '../base/dom.js';
import {actionButton, button} from '../parts/controls.js';
import {note} from '../parts/widgets.js';
import {cellButtons, colourName, drawBoard, swatch} from './board.js';

/**
 * @param {Board} board
 * @param {Draft} draft It is changed in place.
 * @param {{redraw: () => void, finish: () => unknown, cancel: () => void}} actions
 */
export function positionEditor(board, draft, {redraw, finish, cancel}) {
  const seats = Array.from({length: board.seats}, (_, seat) => seat);
  const set = (/** @type {Partial<Draft>} */ values) => {
    Object.assign(draft, values);
    redraw();
  };
  const paint = (/** @type {number} */ cell) => set({
    cells: draft.cells.slice(0, cell) + (draft.cells[cell] === draft.brush ? '.' : draft.brush) +
        draft.cells.slice(cell + 1),
  });
  /** @type {(label: Child, brush: string) => Node} */
  const brushButton = (label, brush) =>
    button(label, () => set({brush}), {'aria-pressed': String(brush === draft.brush)});
  return [
    drawBoard(board, {...draft, fen: 'being set up', material: []}, [], cellButtons(board, paint, true)),
    h('div', {class: 'row'}, note('Place'),
        seats.map((seat) => brushButton([swatch(seat), colourName(seat)], String(seat))),
        !board.ejects && brushButton('Blocked', '#'), brushButton('Empty', '.')),
    h('div', {class: 'row'}, note('To move'), seats.map((seat) =>
      button(swatch(seat), () => set({seat}), {'aria-pressed': String(seat === draft.seat)}))),
    h('div', {class: 'row'}, actionButton('Done', finish),
        button('Clear', () => set({cells: '.'.repeat(draft.cells.length)})), button('Cancel', cancel)),
  ];
}
