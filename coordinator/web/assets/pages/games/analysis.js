// A board for any position: set it up, play on it, and ask for the best lines.
import {address, go, remember} from '../../base/address.js';
import {request, submitOnce} from '../../base/api.js';
import {h, update} from '../../base/dom.js';
import {collectKeys} from '../../base/keys.js';
import {load} from '../../base/loading.js';
import {maySubmit, session} from '../../base/session.js';
import {drawBoard, standing} from '../../boards/board.js';
import {positionEditor} from '../../boards/editor.js';
import {
  STEP_KEYS, centreMove, moveList, pliesOfKey, revealBoard, stepButtons,
} from '../../boards/move_list.js';
import {movePicker} from '../../boards/picking.js';
import {analyseForm, bestLines, deepenForm} from '../../boards/studying.js';
import {button, choice, field, fields, form, submitButton} from '../../parts/controls.js';
import {withLimit} from '../../parts/limits.js';
import {attempt} from '../../parts/notices.js';
import {card, heading, link, note} from '../../parts/widgets.js';

const JOB_POLL_MS = 300;

/** @param {string} text */
const words = (text = '') => text.split(/\s+/).filter(Boolean);

class AnalysisBoard {
  /**
   * @param {View} view
   * @param {BoardPosition} shown
   */
  constructor(view, shown) {
    this.view = view;
    this.shown = shown;
    /** The whole line, which may go on past the position that is shown. */
    this.line = shown.line;
    /** @type {string[]} */
    this.picked = [];
    /** @type {Draft|null} */
    this.draft = null;
    /** @type {Map<string, Job>} By position. */
    this.analyses = new Map();
    this.turns = 0;
    this.parts = {board: card(''), moves: h('div', {class: 'stack'}), lines: h('div', {class: 'stack'})};
  }

  get played() {
    return this.shown.line.map(({move}) => move);
  }

  /** @return {Query} */
  get start() {
    return {game: this.shown.board.game, blocked: this.view.query.blocked, fen: this.shown.start};
  }

  /** @param {string[]} moves From the start. */
  async show(moves) {
    const turn = ++this.turns;
    /** @type {BoardPosition} */
    const shown = await request('position', {...this.start, moves: moves.join(' ')});
    if (turn !== this.turns || this.view.signal.aborted) return;
    if (shown.line.some(({move}, i) => !this.line[i] || this.line[i].move !== move)) this.line = shown.line;
    Object.assign(this, {shown, picked: []});
    this.draw();
  }

  /** @param {string[]} moves */
  play(moves) {
    return attempt(() => this.show([...this.played, ...moves]).then(revealBoard));
  }

  /** @param {number} ply */
  goTo(ply) {
    return attempt(() => this.show(this.line.slice(0, Math.max(0, ply)).map(({move}) => move)));
  }

  /** @param {Record<string, string>} values */
  async analyse(values) {
    const {fen} = this.shown.position;
    Object.assign(this.view.query, values);
    const job = await submitOnce('jobs',
        {kind: 'analyse', ...this.start, line: this.played.join(' '), ...withLimit(values)});
    attempt(() => this.watch(fen, job));
  }

  /**
   * @param {string} fen
   * @param {Job} job
   */
  async watch(fen, job) {
    this.analyses.set(fen, job);
    while (!this.view.signal.aborted) {
      this.draw();
      if (job.state !== 'running') return;
      await new Promise((resolve) => setTimeout(resolve, JOB_POLL_MS));
      const now = await request(`jobs/${job.job}`);
      if (this.analyses.get(fen) !== job) return;
      Object.assign(job, now);
    }
  }

  /** @param {Draft|null} draft */
  edit(draft) {
    this.draft = draft;
    this.draw();
  }

  /** @param {Draft} draft */
  async finishEditing({cells, seat}) {
    const {start} =
        await request('position', {...this.start, fen: this.shown.position.fen, cells, seat: `${seat}`});
    go(address(['analysis'], {...this.start, fen: start}));
  }

  drawBoard() {
    const {draft, shown: {board, position, line, moves, ended}} = this;
    if (draft) {
      return positionEditor(board, draft,
          {redraw: () => this.draw(), finish: () => this.finishEditing(draft),
           cancel: () => this.edit(null)});
    }
    const picker = movePicker(board, moves, this.picked, {
      play: ({move}) => this.play([move]),
      pick: (picked) => Object.assign(this, {picked}).draw(),
    });
    return [
      drawBoard(board, position, line.length > 0 ? line[line.length - 1].steps : [], picker),
      stepButtons((plies) => this.goTo(line.length + plies)),
      h('p', {'class': 'ply', 'aria-live': 'polite'}, standing(position, ended)),
      h('code', {class: 'fen'}, position.fen),
      h('div', {class: 'row controls'},
          button('Set up a position', () => this.edit({...position, brush: '0'}))),
    ];
  }

  draw() {
    const {position, moves} = this.shown;
    const job = this.analyses.get(position.fen);
    update(this.parts.board, this.drawBoard());
    update(this.parts.moves, [
      this.line.length > 0 && moveList(this.line, this.played.length, (ply) => this.goTo(ply)),
      h('details', {}, h('summary', {}, `${moves.length} legal moves`),
          h('div', {class: 'line'}, moves.map(({move}) => button(move, () => this.play([move]))))),
    ]);
    update(this.parts.lines, job && bestLines(job, position, (line) => this.play(line)));
    centreMove(this.parts.moves);
    remember(['analysis'],
        {...this.view.query, ...this.start, layout: '', moves: this.played.join(' '), job: job && job.job});
  }
}

/**
 * @param {Session} server
 * @param {Record<string, string>} query
 */
function startForm({games}, query) {
  const game = games.find(({name}) => name === query.game) || games[0];
  const paste = async (/** @type {Record<string, string>} */ {fen}) => {
    const start = {game: game.name, blocked: query.blocked, fen};
    await request('position', start);
    go(address(['analysis'], start));
  };
  const element = form(paste, fields(
      choice('Game', 'game', games.map(({name}) => [name]), game.name),
      choice('Layout', 'layout', [['', 'choose'], ...game.layouts.map((name) => [name])])),
  fields(field('Position, as FEN', {name: 'fen', placeholder: 'paste one', required: true}),
      submitButton('Show')));
  element.onchange = ({target}) => {
    const {name, value} = /** @type {HTMLInputElement} */ (target);
    if (name !== 'fen') go(address(['analysis'], {game: game.name, [name]: value}));
  };
  return card('Start from', element);
}

/**
 * @param {AnalysisBoard} board
 * @param {Session} server
 * @param {Tree[]} trees Those that grow from the board's start.
 */
function sideCards(board, server, trees) {
  const {query} = board.view;
  const typed = form(async ({moves}, element) => {
    await board.show([...board.played, ...words(moves)]);
    element.reset();
  }, fields(field('Moves to play', {name: 'moves', required: true, autocomplete: 'off'}),
      submitButton('Play')));
  return [
    card('Best lines', board.parts.lines, maySubmit(server) ?
        analyseForm(query, (values) => board.analyse(values)) :
        note('Analysing needs a running coordinator and a submitter\'s token.')),
    card('Moves', board.parts.moves, typed,
        note('On the board, click the pieces that move, and then where to.')),
    trees.length > 0 && maySubmit(server) &&
        card('Opening trees', deepenForm(trees.map(({name}) => name), query.tree, () => board.played),
            query.tree && link(`Back to ${query.tree}`, ['openings', query.tree])),
  ];
}

/** @param {View} view */
export function analysisPage(view) {
  const {game, blocked, fen, layout, moves, job} = view.query;
  const deliverKeys = collectKeys(view, STEP_KEYS);
  view.root.append(heading('Analysis'));
  const get = () => Promise.all([
    request('position', {game, blocked, fen, layout, moves}), session(), request('trees', {limit: 500}),
    job && request(`jobs/${encodeURIComponent(job)}`).catch(() => null),
  ]);
  load(view, get, ([shown, server, {trees}, analysis]) => {
    const board = new AnalysisBoard(view, shown);
    const rooted = trees.filter((/** @type {Tree} */ tree) =>
      tree.game === shown.board.game && tree.root === shown.start);
    if (analysis && analysis.kind === 'analyse') attempt(() => board.watch(shown.position.fen, analysis));
    board.draw();
    deliverKeys((key) => board.goTo(board.played.length + pliesOfKey(key)));
    view.root.append(h('div', {class: 'columns replay'}, board.parts.board,
        h('div', {class: 'stack'}, sideCards(board, server, rooted), startForm(server, view.query))));
    return null;
  });
}
