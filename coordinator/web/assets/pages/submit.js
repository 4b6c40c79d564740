// Submitting a match or a sequential test.
import {address} from '../base/address.js';
import {post, request} from '../base/api.js';
import {find, h, update} from '../base/dom.js';
import {load} from '../base/loading.js';
import {card, choice, empty, field, form, heading, note, problem} from '../parts/widgets.js';

const BUILT_IN = ['default', 'material', 'greedy', 'random'];
const LIMITS = [['nodes', 'Nodes a move'], ['depth', 'Depth'], ['movetime', 'Milliseconds a move'],
  ['tc', 'Clock, as 8+0.08']];

/**
 * @param {{name: string}[]} games
 * @param {Engine[]} engines
 */
function jobForm(games, engines) {
  const outcome = h('div', {class: 'stack'});
  const button = h('button', {class: 'primary'}, 'Submit');
  const bounds = h('fieldset', {class: 'fields'},
      field('H0: Elo, normalized', {name: 'elo0', type: 'number', step: 'any', value: 0}),
      field('H1: Elo, normalized', {name: 'elo1', type: 'number', step: 'any', value: 5}));
  const names = [...engines.map(({name}) => name), ...BUILT_IN];
  // Sending the form again unchanged gives the same job, in case only the answer was lost.
  let requestId = crypto.randomUUID();

  /** @param {Record<string, string>} values */
  async function submit({limit, amount, ...values}) {
    button.disabled = true;
    try {
      const {job} = await post('jobs', {...values, [limit]: amount, request_id: requestId});
      location.assign(address(['jobs', job]));
    } catch (error) {
      update(outcome, problem(error));
    }
    button.disabled = false;
  }

  const element = form(submit,
      h('div', {class: 'fields'},
          choice('Kind', 'kind', [['sprt', 'SPRT'], ['match', 'Match']]),
          choice('Game', 'game', games.map(({name}) => [name]))),
      h('div', {class: 'fields'},
          field('Engine under test', {name: 'a', list: 'names', required: true, placeholder: names[0]}),
          field('Against', {name: 'b', list: 'names', required: true, placeholder: names[1]})),
      h('div', {class: 'fields'},
          choice('Limit', 'limit', LIMITS),
          field('Amount', {name: 'amount', value: 2000, required: true})),
      bounds,
      h('div', {class: 'fields'},
          field('Games, at most', {name: 'games', type: 'number', min: 1, placeholder: 'no limit'}),
          field('Seed', {name: 'seed', type: 'number', min: 0, value: 1})),
      field('Title', {name: 'title', maxlength: 200, placeholder: 'optional'}),
      h('datalist', {id: 'names'}, names.map((value) => h('option', {value}))),
      outcome,
      h('div', {class: 'row'}, button, note('It needs a submitter\'s token.')));
  element.className = 'stack';
  element.oninput = () => {
    requestId = crypto.randomUUID();
  };
  element.onchange = () => {
    bounds.hidden = bounds.disabled = new FormData(element).get('kind') !== 'sprt';
    find('[name=games]').setAttribute('placeholder', bounds.hidden ? '1000' : 'no limit');
  };
  return element;
}

/** @param {View} view */
export function submitPage(view) {
  view.root.classList.add('narrow');
  view.root.append(heading('New job'));
  load(view, () => Promise.all([request('server'), request('engines', {limit: 500})]),
      ([{live, games}, {engines}]) => card('', live ?
          jobForm(games, engines) :
          empty('Jobs cannot be submitted here', 'Start a coordinator, and open the link that it prints.',
              'sumito coordinator --workers 4')));
}
