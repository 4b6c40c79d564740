// Where an engine lost: the tables of `jobs explain`, each linked to its games.
import {address} from '../../base/address.js';
import {request} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {count, percent, score, sentence, signed} from '../../base/format.js';
import {PENDING_MS, POLL_MS, follow} from '../../base/loading.js';
import {table} from '../../parts/tables.js';
import {badge, card, heading, link, note, tabs, tiles} from '../../parts/widgets.js';

/**
 * Each table's title, and the filter that finds a row's games, where there is one.
 * @type {[key: GroupKey, title: string, filter?: (row: GameGroup) => Query][]}
 */
const GROUPS = [
  ['colour', 'Colour', ({side}) => ({side: String(side)})],
  ['opponent', 'Opponent', ({name}) => ({opponent: name})],
  ['length', 'Length', (row) => ({min_plies: row.min_plies, max_plies: row.max_plies})],
  ['termination', 'Ending', ({name}) => ({ending: name})],
  ['opening', 'Opening'],
  ['worker', 'Worker'],
];

/** @param {{name: string, marked: boolean}} row */
const nameCell = ({name, marked}) => [name, marked && [' ', badge('beyond chance', 'bad')]];

/** @param {{low: number, high: number}} row */
const shares = ({low, high}) => `${percent(low)} to ${percent(high)}`;

/** @param {number|null} value */
const known = (value) => value === null ? '–' : count(value);

/** @param {Explanation} explained */
function groupCards(explained) {
  const {job, engine} = explained;
  const losses = (/** @type {{losses: number[]}} */ row) =>
    h('div', {class: 'row'}, row.losses.map((number) => link(number, ['games', job, number])));
  return [
    GROUPS.map(([key, title, filter]) => explained[key].length > 0 && card(`By ${title.toLowerCase()}`,
        table([title, '>Games', '>Score', '>95% interval', 'Some losses'], explained[key].map((row) => [
          nameCell(row),
          filter ? link(count(row.games), ['games'], {job, engine, ...filter(row)}) : count(row.games),
          percent(row.score), shares(row), losses(row),
        ])))),
    explained.phase.length > 0 && card('By phase',
        table(['Phase', '>Ahead at its end', '>Change', '>95% interval', 'Some losses'],
            explained.phase.map((row) =>
              [nameCell(row), percent(row.ahead), `${signed(100 * row.change)}%`, shares(row),
               losses(row)]))),
  ];
}

/** @param {Explanation} explained */
function effortCards({speed, engines}) {
  return [
    speed.length > 0 && card('Speed of the workers', table(['Worker', '>Games', '>Speed', '>95% interval'],
        speed.map((row) => [nameCell(row), count(row.games), percent(row.speed), shares(row)]))),
    engines.length > 0 && card('Search', table(
        ['Engine', '>Moves', '>Depth', '>Nodes', '>Nodes/s', '>ms a move', '>Seconds a game'],
        engines.map((row) => [row.name, ...[row.moves, row.depth, row.nodes, row.nps, row.ms_per_move,
          row.seconds_per_game].map(known)]))),
  ];
}

/** @param {Explanation} explained */
function explanationView(explained) {
  const {job, engine, games, findings, collapses, notes} = explained;
  return [
    tiles([
      ['Score', percent(explained.score), shares(explained)],
      ['Games', link(count(games), ['games'], {job, engine}), engine],
      ['Lost games with a collapse', count(explained.collapsed)],
    ]),
    card('Beyond chance', findings.length > 0 ?
        findings.map(({text}) => h('p', {}, sentence(text))) : note('Nothing here is beyond chance.'),
    notes.map((text) => note(sentence(text))),
    link('Review its losses →', ['games'], {job, engine, result: 'loss'})),
    groupCards(explained),
    effortCards(explained),
    collapses.length > 0 && card('Where the loser\'s own score collapsed',
        table(['Game', 'Engine', 'Move', '>Before', '>After', 'Position'], collapses.map((one) => [
          link(`${one.game}, ply ${one.ply}`, ['games', job, one.game], {ply: one.ply}), one.engine, one.move,
          score(one.before), score(one.after), h('code', {}, one.fen),
        ]))),
  ];
}

/** @param {View} view */
export function explainPage(view) {
  const [id] = view.names;
  const path = `jobs/${encodeURIComponent(id)}`;
  view.root.append(heading(`Job ${id}, explained`, link('Back to the job', ['jobs', id])));
  follow(view, () => Promise.all([request(path), request(`${path}/explain`, view.query)]),
      (/** @type {[Job, Explanation]} */ [job, explained]) => explained.pending ?
          h('p', {class: 'loading'}, 'Reading every game…') : [
            tabs('Engines', job.engines.map((engine) =>
              [engine, address(['explain', id], {engine}), engine === explained.engine])),
            explanationView(explained),
          ],
      ([job, {pending}]) => pending ? PENDING_MS : (job.state === 'running' ? 3 : 30) * POLL_MS);
}
