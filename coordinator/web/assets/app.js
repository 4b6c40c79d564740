// Shows the page that the address names.
import {parseAddress} from './base/address.js';
import {request} from './base/api.js';
import {find, h} from './base/dom.js';
import {enginePage, enginesPage} from './pages/engines.js';
import {gamesPage} from './pages/games.js';
import {jobPage} from './pages/job.js';
import {treePage, treesPage} from './pages/openings.js';
import {overviewPage} from './pages/overview.js';
import {ratingsPage} from './pages/ratings.js';
import {replayPage} from './pages/replay.js';
import {submitPage} from './pages/submit.js';
import {startThemeButton, startTokenDialog} from './parts/settings.js';
import {empty} from './parts/widgets.js';

/** @type {Record<string, (view: View) => void>} By the path, with * for each name or number. */
const PAGES = {
  'overview': overviewPage,
  'jobs/*': jobPage,
  'ratings': ratingsPage,
  'engines': enginesPage,
  'engines/*': enginePage,
  'games': gamesPage,
  'games/*/*': replayPage,
  'openings': treesPage,
  'openings/*': treePage,
  'submit': submitPage,
};

let leaving = new AbortController();

function show() {
  leaving.abort();
  leaving = new AbortController();
  const {path: [section = 'overview', ...names], query} = parseAddress();
  for (const link of document.querySelectorAll('nav a')) {
    const current = String(link.getAttribute('data-pages')).split(' ').includes(section);
    link.setAttribute('aria-current', current ? 'page' : 'false');
  }
  const root = h('div', {class: 'stack'});
  find('main').replaceChildren(root);
  const key = [section, ...names.map(() => '*')].join('/');
  if (Object.keys(PAGES).includes(key)) {
    PAGES[key]({root, names, query, signal: leaving.signal});
  } else {
    root.append(empty('There is no such page', 'The links at the top lead to all that there are.'));
  }
}

addEventListener('hashchange', () => {
  show();
  find('main').focus({preventScroll: true});
  scrollTo(0, 0);
});
startThemeButton();
startTokenDialog(show);
show();
// Over a large store the first ratings take a while, so ask before they are wanted.
request('ratings').catch(() => null);
