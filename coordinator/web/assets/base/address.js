// Everything that says what a page shows is in its address, after the #.

/** Safari allows 100 changes of address in 30 seconds, and Firefox 200 in 10. */
const ADDRESS_PAUSE_MS = 350;

/** What the address is about to become. */
let unwritten = '';
let timer = 0;
let showPage = () => {};

/** @param {Query} query Empty values are left out. */
export function queryText(query) {
  const pairs = Object.entries(query).filter(([, value]) => value);
  const text = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

/**
 * @param {Path} path
 * @param {Query} query
 */
export function address(path, query = {}) {
  return `#/${path.map(encodeURIComponent).join('/')}${queryText(query)}`;
}

export function parseAddress() {
  const [path, search = ''] = location.hash.slice(1).split('?');
  const query = Object.fromEntries(new URLSearchParams(search));
  try {
    return {path: path.split('/').filter(Boolean).map(decodeURIComponent), query};
  } catch (error) {
    return {path: [path], query};
  }
}

function writeAddress() {
  timer = unwritten ? setTimeout(writeAddress, ADDRESS_PAUSE_MS) : 0;
  if (unwritten) history.replaceState(history.state, '', unwritten);
  unwritten = '';
}

/**
 * Makes the address say what the page has come to show by itself.
 * @param {Path} path
 * @param {Query} query
 */
export function remember(path, query) {
  unwritten = address(path, query);
  if (!timer) writeAddress();
}

/** @param {string|null} link The one that is being followed. */
function markPlace(link) {
  history.replaceState({scroll: scrollY, link}, '', unwritten || null);
  unwritten = '';
}

/**
 * Shows a page, afresh if it is the one that is showing.
 * @param {string} href
 * @param {boolean} replace Whether Back should pass over the page that is left.
 */
export function go(href, replace = false) {
  if (replace || href === (unwritten || location.hash)) {
    unwritten = '';
    history.replaceState(null, '', href);
  } else {
    markPlace(null);
    history.pushState(null, '', href);
  }
  showPage();
}

/**
 * A page loads too late for the browser to put it back where it was.
 * @param {HTMLElement} root
 * @return {() => void} To call whenever more of the page has been drawn.
 */
export function returnToPlace(root) {
  let place = history.state;
  return () => {
    if (!place || root.querySelector('.loading')) return;
    const followed = [...root.querySelectorAll('a')].find((a) => a.getAttribute('href') === place.link);
    if (followed) followed.focus({preventScroll: true});
    scrollTo(0, place.scroll);
    place = null;
  };
}

/** @param {() => void} show */
export function startNavigation(show) {
  showPage = show;
  history.scrollRestoration = 'manual';
  addEventListener('hashchange', () => {
    unwritten = '';
    show();
  });
  addEventListener('click', (event) => {
    const link = event.target instanceof Element && event.target.closest('a[href^="#"]');
    if (link && !event.defaultPrevented) markPlace(link.getAttribute('href'));
  });
}
