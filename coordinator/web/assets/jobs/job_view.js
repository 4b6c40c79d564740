// What a job's page and its exported report have in common.
import {h} from '../base/dom.js';
import {date, duration, sentence} from '../base/format.js';
import {badge, card, command, heading, note, table} from '../parts/widgets.js';
import {exploreReport, fitReport, selfPlayReport, spsaReport, trainReport} from './learning.js';
import {matchReport} from './match.js';
import {progressBar, stateBadge, titleOf} from './summary.js';
import {bisectReport, tournamentReport} from './tournament.js';
import {tuneReport} from './tune.js';

/**
 * What the command prints, for a kind that has no drawing of its own.
 * @param {unknown} _report
 * @param {Job} job
 */
function documentReport(_report, job) {
  return card('Result', job.document.map((block) =>
    typeof block === 'string' ? h('p', {}, block) : table(block.headings, block.rows)));
}

/** @type {Record<string, [field: string, draw: (report: any, job: Job) => Child]>} */
const REPORTS = {
  match: ['penta', matchReport],
  sprt: ['penta', matchReport],
  tournament: ['cross_table', tournamentReport],
  bisect: ['versions', bisectReport],
  selfplay: ['positions', selfPlayReport],
  fit: ['curve', fitReport],
  train: ['generations', trainReport],
  spsa: ['parameters', spsaReport],
  tune: ['effects', tuneReport],
  explore: ['positions', exploreReport],
};

/**
 * @param {Job} job
 * @param {Child} actions What only a live page can offer.
 */
export function jobView(job, actions = null) {
  // A report lacks its fields until the job has begun.
  const [field, draw] = REPORTS[job.kind] || ['job', documentReport];
  /** @type {string[]} */
  const warnings = job.report.warnings;
  const facts = [job.game, job.kind !== 'fit' && job.limit, date(job.created), duration(job.seconds)];
  return [
    heading(`Job ${job.job}: ${titleOf(job)}`, badge(job.kind), stateBadge(job),
        h('span', {}, facts.filter(Boolean).join(' · '))),
    actions,
    h('div', {class: 'stack'},
        job.error && h('p', {class: 'notice bad'}, sentence(job.error)),
        warnings.map((text) => h('p', {class: 'notice warn'}, sentence(text))),
        ['running', 'paused', 'interrupted'].includes(job.state) && progressBar(job)),
    field in job.report ? draw(job.report, job) : note('There are no results yet.'),
    card('Reproduce it', job.command ?
        command(job.command) :
        note(job.parent ? `It is a step of job ${job.parent}, whose command repeats it.` :
                          'It was submitted without a command.')),
  ];
}
