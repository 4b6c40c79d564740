// Saying what went wrong, for as long as it holds.
import {Refusal} from '../base/api.js';
import {h} from '../base/dom.js';
import {sentence} from '../base/format.js';

/** @param {unknown} error */
export function problem(error) {
  const needsToken = error instanceof Refusal && [401, 403].includes(error.status);
  return h('p', {class: 'notice bad', role: 'alert'},
      sentence(error instanceof Error ? error.message : String(error)),
      needsToken && '. Enter one with the Token button at the top.');
}

/** @param {Node[]} content */
function setNotice(...content) {
  const place = document.querySelector('#notice');
  if (place) place.replaceChildren(...content);
}

export const clearNotice = () => setNotice();
// After any of these, the cause may have gone.
for (const name of ['tokenchange', 'reconnect', 'input']) addEventListener(name, clearNotice);

/**
 * Does something that the reader asked for. If it fails, the top of the page says why.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  clearNotice();
  try {
    await action();
  } catch (error) {
    setNotice(problem(error));
  }
}
