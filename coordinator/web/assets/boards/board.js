// Draws any game's board from the places that the coordinator gives. It knows no rules.
import {h, svg} from '../base/dom.js';

const COLOURS = ['Black', 'White', 'Red', 'Blue', 'Green', 'Yellow'];

/** @param {number} seat */
export const colourName = (seat) => COLOURS[seat];

/**
 * @param {Position} position
 * @param {GameResult|null} ended
 */
export const standing = ({seat}, ended) =>
  ended ? `${ended.result}: ${ended.why}` : `${COLOURS[seat]} to move`;

/** @param {number} seat */
export const swatch = (seat) =>
  h('span', {class: `swatch seat${seat}`, role: 'img', 'aria-label': COLOURS[seat]});

/**
 * @param {Place} centre
 * @param {number} radius
 * @param {number} turn In sixths of a circle: 0 puts a corner at the right.
 */
function hexagon([x, y], radius, turn) {
  return [0, 1, 2, 3, 4, 5].map((corner) => (corner + turn) * Math.PI / 3)
      .map((angle) => `${x + radius * Math.cos(angle)},${y + radius * Math.sin(angle)}`).join(' ');
}

/**
 * @param {Place} place
 * @param {number} r
 * @param {string} style
 */
export const disc = ([cx, cy], r, style) => svg('circle', {cx, cy, r, class: style});

/**
 * Browsers misplace text whose font is smaller than a pixel, so it is set large and scaled down.
 * @param {Place} place
 * @param {string} text
 */
export const boardText = (place, text) => svg('text', {transform: `translate(${place}) scale(0.01)`}, text);

/**
 * @param {Board} board
 * @param {Place} at
 * @param {string} style
 */
function cellShape(board, at, style) {
  if (board.ejects) return disc(at, 0.43, style);
  if (board.hexagonal) return svg('polygon', {points: hexagon(at, 0.55, 0.5), class: style});
  return svg('rect',
      {x: at[0] - 0.475, y: at[1] - 0.475, width: 0.95, height: 0.95, rx: 0.08, class: style});
}

/**
 * Each letter and digit goes beside the first cell that has it, going from the lower left.
 * @param {Board} board
 */
function coordinates({cells, hexagonal}) {
  const offsets = hexagonal ? [[-0.8, 0], [0.4, 0.72]] : [[0, 0.74], [-0.74, 0]];
  const sorted = [...cells].sort((a, b) => a.name < b.name ? -1 : 1);
  return offsets.flatMap(([right, down], part) => sorted
      .filter((cell) => cell === sorted.find(({name}) => name[part] === cell.name[part]))
      .map(({name, at}) => boardText([at[0] + right, at[1] + down], name[part])));
}

/**
 * Unseen buttons over the cells.
 * @param {Board} board
 * @param {(cell: number) => void} click
 * @param {boolean} tabbed Whether Tab stops at each.
 */
export function cellButtons({cells}, click, tabbed) {
  return svg('g', {}, cells.map(({name, at: [cx, cy]}, i) => svg('circle', {
    'class': 'spot', cx, cy, 'r': 0.48, 'role': 'button', 'aria-label': name, 'tabindex': tabbed && 0,
    'onclick': () => click(i),
    'onkeydown': (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      click(i);
    },
  })));
}

/** @param {Step} step */
function stepMark({kind, seat, from, to}) {
  if (kind === 'clone') return disc(to, 0.44, 'ring');
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const degrees = Math.atan2(to[1] - from[1], to[0] - from[0]) * 180 / Math.PI;
  const tip = length - 0.12;
  return [
    kind === 'jump' && disc(to, 0.44, 'ring'),
    kind === 'eject' && disc(to, 0.38, `ejected seat${seat}`),
    svg('path', {
      class: `arrow ${kind}`,
      transform: `translate(${from}) rotate(${degrees})`,
      d: `M0.3 -0.05H${tip - 0.26}v-0.13L${tip} 0l-0.26 0.18v-0.13H0.3z`,
    }),
  ];
}

/**
 * @param {Board} board
 * @param {Position} position
 * @param {Step[]} steps Of the move to mark.
 * @param {Child} overlay
 */
export function drawBoard(board, position, steps, overlay = null) {
  const half = board.size / 2;
  const [width, height] = board.hexagonal ? [half + 1.15, half + 0.45] : [half + 0.5, half + 0.5];
  return svg('svg', {
    'class': 'board', 'viewBox': [-width, -height, 2 * width, 2 * height].join(' '),
    'role': 'group', 'aria-label': `Position ${position.fen}`,
  },
  board.hexagonal ?
      svg('polygon', {class: 'frame', points: hexagon([0, 0], half + 0.65, 0)}) :
      svg('rect', {class: 'frame', x: -half - 0.4, y: -half - 0.4, width: 2 * half + 0.8,
        height: 2 * half + 0.8}),
  coordinates(board),
  board.cells.map(({at}, i) => {
    const mark = position.cells[i];
    return svg('g', {},
        cellShape(board, at, mark === '#' ? 'cell blocked' : 'cell'),
        mark === '#' && svg('path', {class: 'cross', d: `M${at}m-.16 -.16l.32 .32m0 -.32l-.32 .32`}),
        /\d/.test(mark) && disc(at, board.ejects ? 0.42 : 0.37, `piece seat${mark}`));
  }),
  svg('g', {class: 'steps'}, steps.map(stepMark)),
  overlay);
}
