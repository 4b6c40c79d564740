// Walking through an opening tree.
import {address} from '../base/address.js';
import {request} from '../base/api.js';
import {h, svg, update} from '../base/dom.js';
import {count, percent, score} from '../base/format.js';
import {load} from '../base/loading.js';
import {boardText, colourName, drawBoard} from '../parts/board.js';
import {badge, card, empty, heading, link, note, pager, table} from '../parts/widgets.js';

/** @param {View} view */
export function treesPage(view) {
  view.root.append(heading('Openings'));
  load(view, () => request('trees', {cursor: view.query.cursor}), ({trees, next}) => {
    if (trees.length === 0) {
      return card('', empty('No opening trees yet', 'Grow one, and click through it here.',
          'sumito explore --positions 5000 --playouts 4'));
    }
    return card('', table(['Tree', 'Game', 'Engine', '>Positions', '>Job'],
        trees.map((/** @type {Tree} */ {name, game, engine, positions, job}) =>
          [link(name, ['openings', name]), game, engine, count(positions), link(job, ['jobs', job])])),
    pager(['openings'], view.query, next));
  });
}

/** @param {Playouts|null} results */
function resultBar(results) {
  if (!results) return '–';
  const [win, draw, loss] = [results.win.rate, results.draw.rate, results.loss.rate];
  const text = `${percent(win, 0)} won, ${percent(draw, 0)} drawn and ${percent(loss, 0)} lost ` +
      `of ${results.games} games`;
  return svg('svg', {class: 'results', viewBox: '0 0 1 1', preserveAspectRatio: 'none', role: 'img'},
      svg('title', {}, text),
      svg('rect', {class: 'won', width: win, height: 1}),
      svg('rect', {class: 'lost', x: win + draw, width: loss, height: 1}));
}

/**
 * The best move that ends on each cell. A group of marbles ends where its foremost does.
 * @param {TreeMove[]} moves Best first.
 */
function bestByCell(moves) {
  /** @type {Map<string, {move: TreeMove, at: Place}>} */
  const best = new Map();
  for (const move of moves) {
    const own = move.steps.filter(({kind}) => kind !== 'push' && kind !== 'eject');
    const front = own.find(({to}) => !own.some(({from}) => String(from) === String(to))) || own[0];
    if (front && !best.has(String(front.to))) best.set(String(front.to), {move, at: front.to});
  }
  return [...best.values()];
}

/**
 * @param {TreePosition} node
 * @param {string[]} line
 */
function explorer(node, line) {
  const after = (/** @type {string[]} */ moves) =>
    address(['openings', node.name], {moves: moves.join(' ')});
  const board = h('div');
  /** @param {TreeMove} move */
  const leadsTo = (move) => ({
    href: after([...line, move.move]),
    onmouseenter: () => preview(move.steps),
    onfocus: () => preview(move.steps),
  });
  /** @param {Step[]} steps */
  function preview(steps) {
    update(board, drawBoard(node.board, node.position, steps, svg('g', {},
        bestByCell(node.moves).map(({move, at: [x, y]}) => svg('a', {
          ...leadsTo(move), 'class': move.value === node.moves[0].value ? 'target best' : 'target',
          'tabindex': -1, 'aria-label': move.move,
        }, svg('circle', {cx: x, cy: y, r: 0.38}), boardText([x, y], score(move.value)))))));
  }
  preview([]);
  const mover = colourName(node.position.seat);
  return [
    heading(node.name, badge(node.game),
        `${mover} to move · value ${score(node.value)} · ${count(node.size)} positions from here`),
    h('nav', {'class': 'tabs', 'aria-label': 'The line so far'}, ['Start', ...line].map((text, i) =>
      h('a', {'href': after(line.slice(0, i)), 'aria-current': String(i === line.length)}, text))),
    h('div', {class: 'columns replay'},
        card('', board, h('code', {class: 'fen'}, node.position.fen),
            note('Click a value to play the best move to that cell. → follows the best move, ' +
                'and ← goes back.')),
        card(`Moves, valued for ${mover}`, node.moves.length === 0 ?
            empty('The tree ends here', 'Run explore again with more positions to grow it.') :
            table(['Move', '>Value', 'Won, drawn, lost', '>Positions', 'Then'], node.moves.map((move) => [
              h('a', leadsTo(move), move.move), score(move.value), resultBar(move.results),
              count(move.size), h('span', {class: 'note'}, move.line.slice(1, 5).join(' ')),
            ])))),
  ];
}

/** @param {View} view */
export function treePage(view) {
  const [name] = view.names;
  const line = (view.query.moves || '').split(' ').filter(Boolean);
  load(view, () => request('tree', {name, moves: line.join(' ')}), (/** @type {TreePosition} */ node) => {
    addEventListener('keydown', (event) => {
      if (event.altKey || event.metaKey || event.target instanceof HTMLInputElement) return;
      const onward = event.key === 'ArrowRight' && node.moves.length > 0;
      if (!onward && event.key !== 'ArrowLeft') return;
      const moves = onward ? [...line, node.moves[0].move] : line.slice(0, -1);
      location.assign(address(['openings', name], {moves: moves.join(' ')}));
    }, {signal: view.signal});
    return explorer(node, line);
  });
}
