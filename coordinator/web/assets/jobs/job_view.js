// What a job's page and its exported report have in common.
import {h} from '../base/dom.js';
import {date, duration, sentence} from '../base/format.js';
import {commitLine, dataLinks} from '../parts/origins.js';
import {facts, table} from '../parts/tables.js';
import {badge, card, columns, command, heading, note} from '../parts/widgets.js';
import {exploreReport, fitReport, selfPlayReport, spsaReport, trainReport} from './learning.js';
import {matchReport} from './match.js';
import {raceReport} from './race.js';
import {progressBar, stateBadge, titleOf} from './summary.js';
import {bisectReport, tournamentReport} from './tournament.js';
import {tuneReport} from './tune.js';

/**
 * The figures and charts that go around the command's own text, and a field that they need.
 * @type {Record<string, [field: string, draw: Drawing<any>]>}
 */
const REPORTS = {
  match: ['penta', matchReport],
  sprt: ['penta', matchReport],
  tournament: ['cross_table', tournamentReport],
  race: ['players', raceReport],
  bisect: ['versions', bisectReport],
  selfplay: ['positions', selfPlayReport],
  fit: ['curve', fitReport],
  train: ['generations', trainReport],
  spsa: ['parameters', spsaReport],
  tune: ['effects', tuneReport],
  explore: ['positions', exploreReport],
};

/**
 * What `sumito jobs show` prints.
 * @param {Job} job
 */
function resultCard(job) {
  const element = card('Result', job.document.map((block) => typeof block === 'string' ?
      block && h('p', {class: 'printed'}, block) : table(block.headings, block.rows)));
  element.classList.add('result');
  return element;
}

/** @param {Job} job */
function settingsCard(job) {
  const engines = job.players.map(({name, limit, commit}) => h('div', {}, name,
      limit && !name.includes(limit) && ` at ${limit}`, commit && [': ', commitLine(commit)]));
  return card('Settings', facts([
    [engines.length > 1 ? 'Engines' : 'Engine', engines],
    ['Limit', job.kind !== 'fit' && job.limit],
    ['Openings', job.openings],
    ['Start', job.start && h('code', {}, job.start)],
    ['Data', dataLinks(job.data)],
    ['Seed', job.seed],
    ['Priority', job.priority],
    ['Submitter', job.submitter],
    ['Note', job.note],
    ['Submitted as', job.command && h('code', {}, job.command)],
  ]));
}

/** @param {Job} job */
function rerunCard(job) {
  if (!job.rerun) return card('Reproduce it', note(`${sentence(job.not_repeatable)}.`));
  return card('Reproduce it', command(job.rerun),
      note(job.data.some(({path}) => path) ?
          'It reads its data files again, so only the owner of the data directory can run it. ' :
          'It needs no file: all that the job used is in the store. ',
      'From another machine, give --join FILE. ',
      !job.reproducible && 'With a clock, a budget or a UAI engine, the games may differ.'));
}

/**
 * @param {Job} job
 * @param {Child} actions What only a live page can offer.
 */
export function jobView(job, actions = null) {
  const result = resultCard(job);
  // A report lacks its fields until the job has begun.
  const [field, draw] = REPORTS[job.kind] || ['job', () => result];
  /** @type {string[]} */
  const warnings = job.report.warnings;
  const details = [job.game, job.kind !== 'fit' && job.limit, date(job.created), duration(job.seconds)];
  return [
    heading(`Job ${job.job}: ${titleOf(job)}`, badge(job.kind), stateBadge(job),
        h('span', {}, details.filter(Boolean).join(' · '))),
    actions,
    h('div', {class: 'stack'},
        job.error && h('p', {class: 'notice bad printed'}, sentence(job.error)),
        warnings.map((text) => h('p', {class: 'notice warn'}, sentence(text))),
        ['running', 'paused', 'interrupted'].includes(job.state) && progressBar(job)),
    h('div', {class: 'stack'}, field in job.report ? draw(job.report, job, result) : result),
    columns(settingsCard(job), rerunCard(job)),
  ];
}
