// Making a move by clicking: first the pieces that move, if any, and then where they go.
import {svg} from '../base/dom.js';
import {cellButtons, disc} from './board.js';

/** @param {{steps: Step[]}} move */
const ownSteps = ({steps}) => steps.filter(({kind}) => kind !== 'push' && kind !== 'eject');

/** @param {Move} move */
const sourcesOf = (move) => ownSteps(move).filter(({kind}) => kind !== 'clone').map(({from}) => String(from));

/**
 * The step of a line's foremost piece or, for one that moves sideways, of the piece at `last`.
 * @param {{steps: Step[]}} move
 * @param {string} last
 * @return {Step|undefined} Nothing for a pass.
 */
export function leadingStep(move, last = '') {
  const own = ownSteps(move);
  const entering = own.filter(({to}) =>
    !own.some(({kind, from}) => kind !== 'clone' && `${from}` === `${to}`));
  return entering.find(({from}) => String(from) === last) || entering[0];
}

/**
 * What goes over a board to take the clicks.
 * @param {Board} board
 * @param {Move[]} legal
 * @param {string[]} picked The places of the pieces that have been clicked, in order.
 * @param {{pick: (picked: string[]) => void, play: (move: Move) => unknown}} actions
 */
export function movePicker(board, legal, picked, {pick, play}) {
  const moves = (/** @type {string[]} */ pieces) =>
    legal.filter((move) => pieces.every((place) => sourcesOf(move).includes(place)));
  /** @type {Map<string, Move>} By destination. A picked piece's jump takes the place of a clone. */
  const offered = new Map();
  const clones = legal.filter((move) => sourcesOf(move).length === 0);
  for (const move of [...clones, ...moves(picked).filter((one) => sourcesOf(one).length === picked.length)]) {
    const step = leadingStep(move, picked[picked.length - 1]);
    if (step) offered.set(String(step.to), move);
  }
  /** @param {number} cell */
  function click(cell) {
    const place = String(board.cells[cell].at);
    const move = offered.get(place);
    if (move) play(move);
    else if (picked.includes(place)) pick(picked.filter((one) => one !== place));
    else pick([[...picked, place], [place]].find((pieces) => moves(pieces).length > 0) || []);
  }
  return [
    svg('g', {class: 'steps'}, board.cells.map(({at}) => [
      picked.includes(String(at)) && disc(at, 0.44, 'ring'),
      offered.has(String(at)) && disc(at, 0.12, 'offer'),
    ])),
    cellButtons(board, click, false),
  ];
}
