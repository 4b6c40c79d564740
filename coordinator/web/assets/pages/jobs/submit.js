// Starting a job of any kind. The address may fill the form in.
import {address, go, remember} from '../../base/address.js';
import {submitOnce} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {load} from '../../base/loading.js';
import {maySubmit, session} from '../../base/session.js';
import {KINDS} from '../../jobs/job_kinds.js';
import {choice, engineField, field, fields, form, submitButton, valuesOf} from '../../parts/controls.js';
import {limitFields, withLimit} from '../../parts/limits.js';
import {card, empty, heading, note} from '../../parts/widgets.js';

/**
 * @param {FormField} described
 * @param {Record<string, string>} values
 */
function control({label, input, engine, lines, choices}, values) {
  const value = values[String(input.name)] || '';
  if (engine) return engineField(label, {...input, value});
  if (lines) return h('label', {}, label, h('textarea', {...input, rows: 4, spellcheck: 'false'}, value));
  if (choices) return choice(label, String(input.name), choices.map((one) => [one, one || 'usual']), value);
  return field(label, input.type === 'checkbox' ? {...input, checked: Boolean(value)} : {...input, value});
}

/**
 * @param {Session} server
 * @param {Record<string, string>} values
 */
function jobForm(server, values) {
  const kinds = Object.keys(KINDS).filter((name) => server.kinds.includes(name));
  const name = kinds.includes(values.kind) ? values.kind : kinds[0];
  const {purpose, engines, fields: own, plays = true, nodes} = KINDS[name];
  const {layouts} = server.games.find((game) => game.name === values.game) || server.games[0];
  const element = form(
      async (all) => go(address(['jobs', (await submitOnce('jobs', withLimit(all))).job])),
      fields(choice('Kind', 'kind', kinds.map((kind) => [kind]), name),
          choice('Game', 'game', server.games.map((game) => [game.name]), values.game),
          plays &&
              choice('Layout', 'layout', [['', 'usual'], ...layouts.map((one) => [one])], values.layout)),
      note(purpose),
      fields(engines.map((one) => control(one, values))),
      fields(own.map((one) => control(one, values))),
      plays && fields(limitFields(values, nodes)),
      fields(field('Title', {name: 'title', maxlength: 200, value: values.title || ''}),
          field('Seed', {name: 'seed', type: 'number', min: 0, placeholder: 1, value: values.seed || ''}),
          field('Priority',
              {name: 'priority', type: 'number', placeholder: 0, value: values.priority || ''})),
      h('div', {class: 'row'}, submitButton('Submit'), note('It needs a submitter\'s token.')));
  element.onchange = ({target}) => {
    const changed = /** @type {HTMLInputElement} */ (target).name;
    const now = valuesOf(element);
    // A count or a limit that suited one kind of job may not suit another.
    if (changed === 'kind') for (const key of ['games', 'confidence', 'amount']) now[key] = '';
    remember(['submit'], now);
    if (changed !== 'kind' && changed !== 'game') return;
    const fresh = jobForm(server, now);
    element.replaceWith(fresh);
    /** @type {HTMLElement} */ (fresh.elements.namedItem(changed)).focus();
  };
  return element;
}

/** @param {Session} server */
function refusal({live}) {
  return live ?
      empty('This token may only read', 'Submitting needs a submitter\'s token.') :
      empty('Jobs cannot be submitted here', 'Start a coordinator, and open the link that it prints.',
          'sumito coordinator --workers 4');
}

/** @param {View} view */
export function submitPage(view) {
  view.root.classList.add('narrow');
  view.root.append(heading('New job'));
  const refresh = load(view, session, (server) =>
    card('', maySubmit(server) ? jobForm(server, view.query) : refusal(server)));
  // A form is left as it has been filled in.
  addEventListener('tokenchange', () => view.root.querySelector('form') || refresh(), {signal: view.signal});
}
