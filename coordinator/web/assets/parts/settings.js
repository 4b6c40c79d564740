// The theme and the token, which the browser remembers.
import {find} from '../base/dom.js';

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

/** @param {() => void} reload Called after a change, unless that would empty a form. */
export function startTokenDialog(reload) {
  const dialog = /** @type {HTMLDialogElement} */ (find('dialog'));
  const input = /** @type {HTMLInputElement} */ (find('dialog input'));
  const label = () => {
    find('#token').textContent = sessionStorage.getItem('token') ? 'Token ✓' : 'Token';
  };
  const keep = (token = '') => {
    // Anything else could not go in a header.
    sessionStorage.setItem('token', token.replace(/[^\w-]/g, ''));
    input.value = '';
    dialog.close();
    label();
    if (!document.querySelector('main form')) reload();
  };
  find('#token').onclick = () => dialog.showModal();
  find('#token-save').onclick = () => keep(input.value);
  find('#token-forget').onclick = () => keep();
  find('#token-close').onclick = () => dialog.close();
  input.onkeydown = (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    keep(input.value);
  };
  label();
}
