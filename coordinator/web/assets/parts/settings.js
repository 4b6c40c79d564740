// The theme and the token, which the browser remembers.
import {heldToken, holdToken, identify} from '../base/api.js';
import {find} from '../base/dom.js';
import {sentence} from '../base/format.js';
import {maySubmit, session} from '../base/session.js';

export function startThemeButton() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const isDark = () => (localStorage.getItem('theme') || (system.matches && 'dark')) === 'dark';
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
    find('#theme').textContent = isDark() ? 'Light theme' : 'Dark theme';
    dispatchEvent(new Event('themechange'));
  };
  find('#theme').onclick = () => {
    localStorage.setItem('theme', isDark() ? 'light' : 'dark');
    apply();
  };
  system.onchange = apply;
  apply();
}

/** The header offers only what this reader can use. */
async function updateHeader() {
  const now = await session().catch(() => null);
  const caller = now && heldToken() && now.caller;
  find('#token').textContent = caller ? `Token ✓ ${caller.role}` : 'Token';
  find('#token').hidden = now !== null && !now.live;
  find('#new-job').hidden = now !== null && !maySubmit(now);
}

export function startTokenDialog() {
  const dialog = /** @type {HTMLDialogElement} */ (find('dialog'));
  const input = /** @type {HTMLInputElement} */ (find('dialog input'));
  const complain = (text = '') => Object.assign(find('#token-problem'), {textContent: text, hidden: !text});
  const keep = (token = '') => {
    input.value = '';
    dialog.close();
    holdToken(token);
  };
  const check = async () => {
    const token = input.value.trim().replace(/^"(.*)",?$/, '$1');
    try {
      // Anything else could not go in a header.
      if (!/^[\w-]+$/.test(token)) throw new Error('a token is one word of letters and digits');
      await identify(token);
      keep(token);
    } catch (error) {
      complain(sentence(/** @type {Error} */ (error).message));
    }
  };
  find('#token').onclick = () => {
    input.value = '';
    complain();
    dialog.showModal();
  };
  find('#token-save').onclick = check;
  find('#token-forget').onclick = () => keep();
  find('#token-close').onclick = () => dialog.close();
  input.oninput = () => complain();
  input.onkeydown = (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    check();
  };
  addEventListener('tokenchange', updateHeader);
  addEventListener('reconnect', updateHeader);
  updateHeader();
}
