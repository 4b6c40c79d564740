// One registered engine, and where it came from.
import {request} from '../../base/api.js';
import {h} from '../../base/dom.js';
import {date} from '../../base/format.js';
import {load} from '../../base/loading.js';
import {weightsCard} from '../../parts/estimates.js';
import {buildLogs, commitLine, dataLinks, engineLink, familyLink, shortHash} from '../../parts/origins.js';
import {facts, table} from '../../parts/tables.js';
import {badge, card, columns, heading, link, note} from '../../parts/widgets.js';

const MAX_ANCESTORS = 12;

/** @param {Engine} engine */
function lineage({name, ancestors, children}) {
  const earlier = ancestors.length - MAX_ANCESTORS;
  return [
    h('ol', {class: 'lineage'},
        earlier > 0 && h('li', {class: 'muted'}, `${earlier} earlier`),
        ancestors.slice(0, MAX_ANCESTORS).reverse().map((one) =>
          h('li', {}, one.registered ? engineLink(one.name) : one.name)),
        h('li', {}, h('strong', {}, name))),
    children.length > 0 ?
        h('div', {class: 'row'}, note('Made from it:'), children.map(engineLink)) :
        note('No version has been made from it.'),
  ];
}

/**
 * @param {Engine} engine
 * @return {[string, Child][]}
 */
export function partsOf(engine) {
  const {commit, files = []} = engine;
  return [
    ['Identity', shortHash(engine.identity)],
    ['Family', familyLink(engine.family)],
    ['Commit', commitLine(commit)],
    ['Repository', commit && h('code', {}, commit.repository)],
    ['Weights', engine.weights_sha256 && shortHash(engine.weights_sha256)],
    ['Own limit', engine.limit],
    ['Book', engine.book_sha256 && shortHash(engine.book_sha256)],
    ['Arguments', (engine.arguments || []).join(' ')],
    ['Files', files.length > 0 && files.map(({path, sha256}) => h('div', {}, `${path} `, shortHash(sha256)))],
  ];
}

/** @param {Engine} engine */
function engineView(engine) {
  const {name, parent, other_names: others} = engine;
  const options = Object.entries(engine.options);
  return [
    heading(name, badge(engine.kind), engine.game && badge(engine.game), date(engine.created),
        engine.job && link(`Made by job ${engine.job}`, ['jobs', engine.job]),
        link('Games', ['games'], {engine: name}), link('Jobs', ['jobs'], {engine: name}),
        link(parent ? 'Compare with its parent' : 'Compare', ['compare'], {a: name, b: parent})),
    columns(card('Lineage', lineage(engine)), card('What it is', facts([
      ['Other names', others.length > 0 && h('div', {class: 'row'}, others.map(engineLink))],
      ['Aliases', (engine.aliases || []).join(', ')],
      ['Model', engine.model],
      ['Hidden units', engine.hidden_units],
      ['Fitted to', dataLinks(engine.data)],
      ...partsOf(engine),
    ]))),
    engine.builds && card('Builds', buildLogs(engine.builds)),
    columns(weightsCard(engine.weights),
        options.length > 0 && card('Options', table(['Option', '>Value'], options))),
  ];
}

/** @param {View} view */
export function enginePage(view) {
  load(view, () => request('engine', {name: view.names[0]}), engineView);
}
