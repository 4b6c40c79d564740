// Shows the page that the address names.
import {parseAddress, returnToPlace, startNavigation} from './base/address.js';
import {request} from './base/api.js';
import {find, h} from './base/dom.js';
import {comparePage} from './pages/engines/compare.js';
import {enginePage} from './pages/engines/engine.js';
import {enginesPage} from './pages/engines/engines.js';
import {familyPage, ratingsPage} from './pages/engines/ratings.js';
import {analysisPage} from './pages/games/analysis.js';
import {gamesPage} from './pages/games/games.js';
import {treePage, treesPage} from './pages/games/openings.js';
import {replayPage} from './pages/games/replay.js';
import {clusterPage} from './pages/jobs/cluster.js';
import {explainPage} from './pages/jobs/explain.js';
import {jobPage} from './pages/jobs/job.js';
import {jobsPage} from './pages/jobs/jobs.js';
import {overviewPage} from './pages/jobs/overview.js';
import {submitPage} from './pages/jobs/submit.js';
import {startThemeButton, startTokenDialog} from './parts/settings.js';
import {empty} from './parts/widgets.js';

/** @type {Record<string, (view: View) => void>} By the path, with * for each name or number. */
const PAGES = {
  'overview': overviewPage,
  'jobs': jobsPage,
  'jobs/*': jobPage,
  'explain/*': explainPage,
  'cluster': clusterPage,
  'ratings': ratingsPage,
  'families/*': familyPage,
  'engines': enginesPage,
  'engines/*': enginePage,
  'compare': comparePage,
  'games': gamesPage,
  'games/*/*': replayPage,
  'openings': treesPage,
  'openings/*': treePage,
  'analysis': analysisPage,
  'submit': submitPage,
};

let leaving = new AbortController();

function show() {
  leaving.abort();
  leaving = new AbortController();
  const {path: [section = 'overview', ...names], query} = parseAddress();
  for (const link of document.querySelectorAll('header nav a')) {
    const current = String(link.getAttribute('data-pages')).split(' ').includes(section);
    link.setAttribute('aria-current', current ? 'page' : 'false');
  }
  const root = h('div', {class: 'stack'});
  find('main').replaceChildren(h('div', {id: 'notice'}), root);
  const key = [section, ...names.map(() => '*')].join('/');
  if (Object.keys(PAGES).includes(key)) {
    PAGES[key]({root, names, query, signal: leaving.signal, drawn: returnToPlace(root)});
  } else {
    root.append(empty('There is no such page', 'The links at the top lead to all that there are.'));
  }
}

startNavigation(() => {
  show();
  find('main').focus({preventScroll: true});
  scrollTo(0, 0);
});
startThemeButton();
startTokenDialog();
show();
// Over a large store the first ratings take a while, so ask before they are wanted.
request('ratings').catch(() => null);
