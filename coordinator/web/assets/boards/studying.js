// The jobs that a board can start: finding the best lines, and deepening a tree.
import {address, go} from '../base/address.js';
import {submitOnce} from '../base/api.js';
import {h} from '../base/dom.js';
import {score, sentence} from '../base/format.js';
import {button, choice, engineField, field, fields, form, submitButton} from '../parts/controls.js';
import {limitFields} from '../parts/limits.js';
import {table} from '../parts/tables.js';
import {link, note} from '../parts/widgets.js';
import {colourName} from './board.js';

/**
 * @param {Record<string, string>} values
 * @param {(values: Record<string, string>) => unknown} analyse
 */
export function analyseForm(values, analyse) {
  return form(analyse, fields(
      engineField('Engine', {name: 'engines', value: values.engines || 'default', required: true}),
      limitFields(values, '100000'),
      field('Lines', {name: 'multipv', type: 'number', min: 1, value: values.multipv || 3}),
      submitButton('Analyse')));
}

/** @param {AnalysedLine} line */
function valueOf({score: value, mate}) {
  return mate ? `${mate > 0 ? 'wins' : 'loses'} in ${Math.abs(mate)}` : score(value);
}

/**
 * @param {Job} job An analysis.
 * @param {Position} position
 * @param {(moves: string[]) => unknown} play
 */
export function bestLines(job, {fen, seat}, play) {
  const source = link(`job ${job.job}`, ['jobs', job.job]);
  if (job.state !== 'done') {
    return h('p', {class: job.error ? 'notice bad' : 'note', role: 'status'},
        sentence(job.error || job.waiting || job.state), ', in ', source);
  }
  /** @type {{fen: string, lines: AnalysedLine[]}[]} */
  const analysed = job.report.positions;
  const {lines} = analysed.find((one) => one.fen === fen) || {lines: []};
  if (lines.length === 0) return note('There is no line for this position in ', source, '.');
  return [
    table([`>For ${colourName(seat)}`, '>Depth', 'Line'], lines.map((line) => [
      valueOf(line), line.depth,
      h('div', {class: 'line'}, line.pv.map((move, i) => button(move, () => play(line.pv.slice(0, i + 1))))),
    ])),
    note(`By ${job.engines[0]} at ${job.limit}, in `, source, '.'),
  ];
}

/**
 * @param {string[]} trees Those that may be chosen.
 * @param {string} chosen
 * @param {() => string[]} line The moves from the root.
 */
export function deepenForm(trees, chosen, line) {
  const deepen = async (/** @type {Query} */ values) =>
    go(address(['jobs', (await submitOnce('tree/deepen', {...values, line: line().join(' ')})).job]));
  return form(deepen, fields(
      choice('Tree', 'name', trees.map((name) => [name]), chosen),
      engineField('Engine', {name: 'engine', placeholder: 'the tree\'s'}),
      field('More positions', {name: 'positions', type: 'number', min: 1, value: 1000, required: true}),
      submitButton('Deepen this line')));
}
