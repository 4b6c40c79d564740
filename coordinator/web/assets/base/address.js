// Everything that says what a page shows is in its address, after the #.

/** @param {Query} query Empty values are left out. */
export function queryText(query) {
  const pairs = Object.entries(query).filter(([, value]) => value);
  const text = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

/**
 * @param {(string|number)[]} path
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
