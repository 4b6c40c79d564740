// The explorer of a published tree. The address holds the line, as #g2,a2.
//
// In the data, `cells` are [name, row, column], and a board has a mark for each: x, o, - or a dot.
// A position's `moves` are as readMove() says, best first. The first position is the root.
'use strict';

const byId = (id) => document.getElementById(id);
const study = JSON.parse(byId('data').textContent);
const SIDES = ['Black', 'White'];

// `changes` gives cells by number, each with its new mark. `next` is a position's number, or null.
function readMove([name, twins, value, size, games, scored, changes, next]) {
  return {name, twins, value, size, games, scored, changes, next};
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, text = '') {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

const addressOf = (line) => `#${line.map(encodeURIComponent).join(',')}`;
const link = (line, text) => element('a', {href: addressOf(line)}, text);
const grouped = (number) => number.toLocaleString('en');
const signed = (value) => (value >= 0 ? `+${value}` : `${value}`);

function boardAfter(board, move) {
  const marks = [...board];
  for (const [, cell, mark] of move.changes.matchAll(/(\d+)(\D)/g)) marks[cell] = mark;
  return marks.join('');
}

// Plays as much of a line as the page has. Past its last position there is only a board.
function follow(names) {
  const state = {line: [], board: study.board, before: study.board, position: study.positions[0]};
  for (const name of names) {
    const move = state.position?.moves.map(readMove).find((known) => known.name === name);
    if (!move) break;
    state.line.push(name);
    state.before = state.board;
    state.board = boardAfter(state.board, move);
    state.position = study.positions[move.next];
    state.last = move;
  }
  return state;
}

// Marks the cells that differ from `before`.
function drawBoard(board, before) {
  const places = study.cells.map(([, row, column]) =>
    (study.hexagonal ? [column - row / 2, -row * 0.866] : [column, -row]));
  const [left, top] = [0, 1].map((axis) => Math.min(...places.map((place) => place[axis])) - 0.7);
  const [right, bottom] = [0, 1].map((axis) => Math.max(...places.map((place) => place[axis])) + 0.7);
  const shapes = places.flatMap(([x, y], i) => {
    const kind = board[i] === '-' ? 'blocked' : board[i] !== before[i] ? 'changed' : '';
    const cell = {x: x - 0.47, y: y - 0.47, width: 0.94, height: 0.94, class: `cell ${kind}`};
    const parts = [shape('rect', {...cell, rx: study.hexagonal ? 0.47 : 0.08})];
    if ('xo'.includes(board[i])) parts.push(shape('circle', {cx: x, cy: y, r: 0.38, class: board[i]}));
    return [...parts, shape('text', {x, y}, study.cells[i][0])];
  });
  const held = (mark) => study.cells.filter((_, i) => board[i] === mark).map(([name]) => name);
  byId('board').setAttribute('viewBox', `${left} ${top} ${right - left} ${bottom - top}`);
  byId('board').setAttribute('aria-label', `Black: ${held('x')}. White: ${held('o')}.`);
  byId('board').replaceChildren(...shapes);
}

function moveRow(state, move) {
  const line = [...state.line, move.name];
  const row = element('tr', {className: move.next === null ? '' : 'goes-on'},
      element('td', {}, link(line, move.name)),
      element('td', {}, move.value),
      element('td', {}, move.size ? grouped(move.size) : ''),
      element('td', {className: 'played'}, move.games ? grouped(move.games) : ''),
      element('td', {className: 'played'}, move.scored === null ? '' : `${move.scored}%`),
      element('td', {}, move.twins.join(' ')));
  row.onclick = () => location.assign(addressOf(line));
  // Only a pointer that moves previews, and not one that a new row has appeared under.
  row.onpointermove = (event) => {
    if (event.movementX || event.movementY) drawBoard(boardAfter(state.board, move), state.board);
  };
  row.onpointerleave = () => row.isConnected && drawBoard(state.board, state.before);
  return row;
}

function standing({line, position, last}) {
  const mover = (study.seat + line.length) % 2;
  if (!position) return `${SIDES[1 - mover]} played ${last.name}${last.value && `: ${last.value}`}.`;
  const parts = [`${SIDES[mover]} to move${position.value && `: ${position.value}`}.`];
  if (position.size) parts.push(`Positions: ${grouped(position.size)}, by ${position.engine}.`);
  if (position.games) parts.push(`Games: ${grouped(position.games)}.`);
  return parts.join(' ');
}

const currentState = () => follow(location.hash.slice(1).replaceAll('%2A', '*').split(','));

function show() {
  const state = currentState();
  const moves = state.position?.moves.map(readMove) ?? [];
  drawBoard(state.board, state.before);
  byId('standing').textContent = standing(state);
  byId('fen').textContent = state.position?.fen ?? '';
  byId('line').replaceChildren(link([], 'Start'),
      ...state.line.map((name, ply) => link(state.line.slice(0, ply + 1), name)));
  byId('moves').tBodies[0].replaceChildren(...moves.map((move) => moveRow(state, move)));
  byId('moves').hidden = moves.length === 0;
  byId('end').hidden = moves.length > 0;
}

// One that lies beyond the page's positions is not a link.
function listFindings(id, describe) {
  byId(id).hidden = study.review[id].length === 0;
  byId(id).querySelector('ul').append(...study.review[id].map((found) => {
    const reached = follow(found.line);
    const title = [...found.line, found.move].join(' ');
    const linked = reached.position && reached.line.length === found.line.length;
    return element('li', {}, linked ? link(found.line, title) : title,
        ` is ${signed(found.value)}. ${describe(found)}`);
  }));
}

document.title = byId('name').textContent = study.name;
byId('about').textContent = `An opening study of ${study.game}, made with Sumito.`;
document.body.classList.toggle('without-games', study.positions[0].games === 0);
listFindings('mistakes', (found) => `${grouped(found.played.games)} of ${grouped(found.reached)} ` +
    `games have it, but ${found.instead} is ${signed(found.instead_value)}.`);
listFindings('neglected', (found) => `In ${grouped(found.reached)} games the usual move is ` +
    `${found.instead}, which is ${signed(found.instead_value)}.`);
addEventListener('hashchange', () => {
  show();
  if (byId('line').getBoundingClientRect().top < 0) scrollTo(0, 0);
});
addEventListener('keydown', (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const {line, position} = currentState();
  if (event.key === 'ArrowLeft' && line.length > 0) location.assign(addressOf(line.slice(0, -1)));
  if (event.key === 'ArrowRight' && position?.moves.length)
    location.assign(addressOf([...line, readMove(position.moves[0]).name]));
});
show();
