// Registered engines, and where each came from.
import {request} from '../base/api.js';
import {h} from '../base/dom.js';
import {date} from '../base/format.js';
import {follow, load} from '../base/loading.js';
import {weightsCard} from '../parts/estimates.js';
import {badge, card, columns, empty, heading, link, note, pager, table} from '../parts/widgets.js';

/** @param {string} name */
const engineLink = (name) => link(name, ['engines', name]);

/** @param {string} hash */
const shortHash = (hash) => h('code', {title: hash}, hash.slice(0, 12));

/** @param {Engine[]} engines */
function engineTable(engines) {
  return table(['Name', 'Kind', 'Game', 'From', 'Job', 'Identity', 'Registered'],
      engines.map(({name, kind, game, parent, job, identity, created}) => [
        engineLink(name), kind, game, parent, job && link(job, ['jobs', job]), shortHash(identity),
        date(created),
      ]));
}

/** @param {View} view */
export function enginesPage(view) {
  view.root.append(heading('Engines'));
  follow(view, () => request('engines', {cursor: view.query.cursor}), ({engines, next}) =>
    card('', engines.length > 0 ?
        [engineTable(engines), pager(['engines'], view.query, next)] :
        empty('No engines are registered', 'Training registers its versions, and you can add your own.',
            'sumito engine add base ./my-engine')), () => 10000);
}

/** @param {Engine} engine */
function lineage({name, ancestors, children}) {
  return [
    h('ol', {class: 'lineage'},
        [...ancestors].reverse().map((one) =>
          h('li', {}, one.registered ? engineLink(one.name) : one.name)),
        h('li', {}, h('strong', {}, name))),
    children.length > 0 ?
        h('div', {class: 'row'}, note('Made from it:'), children.map(engineLink)) :
        note('No version has been made from it.'),
  ];
}

/** @param {Engine} engine */
function contents(engine) {
  /** @type {Child[][]} */
  const rows = [
    ['Identity', shortHash(engine.identity)],
    ['Model', engine.model],
    ['Hidden units', engine.hidden_units],
    ['Weights', engine.weights_sha256 && shortHash(engine.weights_sha256)],
    ['Own limit', engine.limit],
    ['Arguments', (engine.arguments || []).join(' ')],
    ...(engine.files || []).map(({path, sha256}) => [path, shortHash(sha256)]),
  ];
  return table(['Part', 'Value'], rows.filter(([, value]) => value));
}

/** @param {Engine} engine */
function engineView(engine) {
  const options = Object.entries(engine.options);
  return [
    heading(engine.name, badge(engine.kind), engine.game && badge(engine.game), date(engine.created),
        engine.job && link(`Made by job ${engine.job}`, ['jobs', engine.job]),
        link('Games', ['games'], {engine: engine.name})),
    columns(card('Lineage', lineage(engine)), card('What it is', contents(engine))),
    columns(weightsCard(engine.weights),
        options.length > 0 && card('Options', table(['Option', '>Value'], options))),
  ];
}

/** @param {View} view */
export function enginePage(view) {
  load(view, () => request('engine', {name: view.names[0]}), engineView);
}
