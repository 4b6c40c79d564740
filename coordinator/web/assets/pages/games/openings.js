// Walking through an opening tree.
import {address, remember} from '../../base/address.js';
import {request} from '../../base/api.js';
import {h, svg, update} from '../../base/dom.js';
import {count, percent, score} from '../../base/format.js';
import {collectKeys} from '../../base/keys.js';
import {load} from '../../base/loading.js';
import {maySubmit, session} from '../../base/session.js';
import {boardText, colourName, drawBoard, standing} from '../../boards/board.js';
import {leadingStep} from '../../boards/picking.js';
import {deepenForm} from '../../boards/studying.js';
import {attempt} from '../../parts/notices.js';
import {pager, table} from '../../parts/tables.js';
import {badge, card, empty, heading, link, note, tabs} from '../../parts/widgets.js';

const PAGE = 25;

/** @param {View} view */
export function treesPage(view) {
  view.root.append(heading('Openings'));
  load(view, () => request('trees', {cursor: view.query.cursor}), ({trees, total}) => {
    if (total === 0) {
      return card('', empty('No opening trees yet', 'Grow one, and click through it here.',
          'sumito explore --positions 5000 --playouts 4'));
    }
    return card('', table(['Tree', 'Game', 'Engines', '>Positions', '>Real games', 'Proven', '>Job'],
        trees.map((/** @type {Tree} */ {name, game, engines, positions, games, solved, job}) => [
          link(name, ['openings', name]), game, engines.map((engine) => h('div', {}, engine)),
          count(positions), games > 0 && count(games), solved, link(job, ['jobs', job]),
        ])),
    pager(['openings'], view.query, total, PAGE));
  });
}

/** @param {number[]} rates Of wins, draws and losses. */
function resultBar([win, draw, loss]) {
  return svg('svg', {class: 'results', viewBox: '0 0 1 1', preserveAspectRatio: 'none', role: 'img'},
      svg('title', {}, `${percent(win, 0)} won, ${percent(draw, 0)} drawn and ${percent(loss, 0)} lost`),
      svg('rect', {class: 'won', width: win, height: 1}),
      svg('rect', {class: 'lost', x: win + draw, width: loss, height: 1}));
}

/** @param {{value: number|null}} valued */
const valueText = ({value}) => value === null ? '–' : score(value);

/** @param {TreeMove|TreePosition} valued */
function proofBadge({proof}) {
  /** @type {Record<string, Tone>} */
  const tones = {win: 'good', loss: 'bad'};
  return proof && badge(proof.text, tones[proof.outcome]);
}

/**
 * The best move that ends on each cell. Where it pushes a marble, the value goes at that cell's rim.
 * @param {TreePosition} node
 * @param {(move: TreeMove) => Attributes} leadsTo
 */
function valueMarks({moves}, leadsTo) {
  const taken = new Set();
  return svg('g', {}, moves.map((move) => {
    const step = leadingStep(move);
    if (!step || taken.has(String(step.to))) return null;
    taken.add(String(step.to));
    const pushes = move.steps.some(({kind}) => kind === 'push' || kind === 'eject');
    const [x, y] = [step.to[0], step.to[1] + (pushes ? 0.4 : 0)];
    return svg('a', {
      ...leadsTo(move),
      'class': move.value !== null && move.value === moves[0].value ? 'target best' : 'target',
      'tabindex': -1, 'aria-label': move.move,
    }, pushes ? svg('rect', {x: x - 0.36, y: y - 0.14, width: 0.72, height: 0.28, rx: 0.14}) :
                svg('circle', {cx: x, cy: y, r: 0.38}), boardText([x, y], valueText(move)));
  }));
}

/**
 * @param {TreeMove[]} moves
 * @param {(move: TreeMove) => Attributes} leadsTo
 */
function moveTable(moves, leadsTo) {
  /** @type {[heading: string, cell: (move: TreeMove) => Child][]} */
  const all = [
    ['Move', (move) => h('a', leadsTo(move), move.move)],
    ['>Value', valueText],
    ['Proof', proofBadge],
    ['>Real games', ({played}) => played && played.games > 0 && count(played.games)],
    ['>Their score', ({played}) => played && played.score !== null && percent(played.score, 0)],
    ['Playouts', ({results}) =>
      results && resultBar([results.win.rate, results.draw.rate, results.loss.rate])],
    ['>Positions', ({size}) => count(size)],
    ['Then', ({line}) => line.length > 1 && h('span', {class: 'note'}, line.slice(1, 4).join(' '))],
  ];
  const used = all.filter(([, cell]) => moves.some(cell));
  return table(used.map(([text]) => text), moves.map((move) => used.map(([, cell]) => cell(move))));
}

/**
 * @param {TreePosition} node
 * @param {string[]} line
 * @param {Session} server
 * @param {Step[]} marked
 * @param {(steps: Step[]) => void} preview
 */
function explorer(node, line, server, marked, preview) {
  const {name, game, blocked, root, ended, played} = node;
  const after = (/** @type {string[]} */ moves) => address(['openings', name], {moves: moves.join(' ')});
  /** @param {TreeMove} move */
  const leadsTo = ({move, steps}) =>
    ({href: after([...line, move]), onmouseenter: () => preview(steps), onfocus: () => preview(steps)});
  const state = standing(node.position, ended);
  const details = [
    state, !ended && node.value !== null && `value ${score(node.value)}`,
    !ended && `${count(node.size)} positions from here`,
    played && played.games > 0 && `${count(played.games)} real games`,
  ];
  const listed = node.moves.filter((move) => !move.twin_of);
  return [
    heading(name, badge(game), h('span', {}, details.filter(Boolean).join(' · ')),
        !ended && proofBadge(node)),
    tabs('The line so far', ['Start', ...line].map((text, i) =>
      [i > 0 ? `${Math.ceil(i / 2)}${i % 2 ? '.' : '…'} ${text}` : text,
       after(line.slice(0, i)), i === line.length])),
    h('div', {class: 'columns replay'},
        card('', drawBoard(node.board, node.position, marked, valueMarks(node, leadsTo)),
            h('code', {class: 'fen'}, node.position.fen),
            note('Click a value to play the best move to that cell. → follows the best move, ' +
                'and ← goes back. ',
                link('Open on the analysis board', ['analysis'],
                    {game, blocked, fen: root, moves: line.join(' '), tree: name}))),
        h('div', {class: 'stack'}, ended ? card('', empty('The game is over', state)) : [
            card(`Moves, valued for ${colourName(node.position.seat)}`, listed.length > 0 ?
                moveTable(listed, leadsTo) :
                empty('The tree ends here', 'Deepening this line would grow it.'),
            node.engine && note(`The value is by ${node.engine}.`)),
            maySubmit(server) && card('', deepenForm([name], name, () => line)),
        ])),
  ];
}

/** @param {View} view */
export function treePage(view) {
  const [name] = view.names;
  const deliverKeys = collectKeys(view, ['ArrowLeft', 'ArrowRight', 'Home']);
  let line = (view.query.moves || '').split(' ').filter(Boolean);
  /** @type {(moves: string[]) => Promise<TreePosition>} */
  const get = (moves) => request('tree', {name, moves: moves.join(' ')});
  load(view, () => Promise.all([get(line), session()]), ([first, server]) => {
    const region = view.root.appendChild(h('div', {class: 'stack'}));
    let node = first;
    /** @type {(marked: Step[]) => void} */
    const draw = (marked) => update(region, explorer(node, line, server, marked, draw));
    /** @type {(reached: TreePosition, moves: string[]) => void} */
    const arrive = (reached, moves) => {
      [node, line] = [reached, moves];
      draw([]);
      remember(['openings', name], {moves: line.join(' ')});
    };
    draw([]);
    deliverKeys((key) => attempt(async () => {
      const onward = [...line, ...node.moves.slice(0, 1).map(({move}) => move)];
      const moves = key === 'ArrowRight' ? onward : line.slice(0, key === 'Home' ? 0 : -1);
      if (moves.length === line.length) return;
      const reached = await get(moves);
      if (!view.signal.aborted) arrive(reached, moves);
    }));
    return null;
  });
}
