// Asking the coordinator.
import {queryText} from './address.js';
import {find} from './dom.js';

const PATIENCE_MS = 8000;

export class Refusal extends Error {
  /**
   * @param {number} status HTTP's, or 0 if there was no answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const heldToken = () => sessionStorage.getItem('token') || '';

/** @param {string} token Empty to forget it. */
export function holdToken(token) {
  sessionStorage.setItem('token', token);
  dispatchEvent(new Event('tokenchange'));
}

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function send(path, options, token = heldToken()) {
  const headers = new Headers(token ? {Authorization: `Bearer ${token}`} : {});
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), PATIENCE_MS);
  const response =
      await fetch(`api/${path}`, {...options, headers, signal: limit.signal}).catch(() => null);
  clearTimeout(timer);
  if (response && !find('#lost').hidden) dispatchEvent(new Event('reconnect'));
  find('#lost').hidden = response !== null;
  if (!response) throw new Refusal(0, 'the coordinator is not answering');
  if (response.ok) return response;
  if (response.status === 401 && token && token === heldToken()) holdToken('');
  const {error} = await response.json().catch(() => ({error: response.statusText}));
  throw new Refusal(response.status, error);
}

/**
 * @param {string} path
 * @param {Query} query
 * @return {Promise<any>}
 */
export async function request(path, query = {}) {
  return (await send(path + queryText(query), {})).json();
}

/**
 * @param {string} token
 * @return {Promise<Caller>} Refused unless the token may use the dashboard.
 */
export async function identify(token) {
  return (await send('token', {}, token)).json();
}

/**
 * @param {string} path
 * @param {Query} form
 * @return {Promise<Job>}
 */
export async function post(path, form = {}) {
  return (await send(path, {method: 'POST', body: new URLSearchParams(queryText(form))})).json();
}

/**
 * Makes a job. Until that is known to have worked, the same form has the same request id, even
 * after a reload, so that trying again cannot make a second job.
 * @param {string} path
 * @param {Query} form
 */
export async function submitOnce(path, form = {}) {
  const key = `unanswered ${path}${queryText(form)}`;
  const id = sessionStorage.getItem(key) || crypto.randomUUID();
  sessionStorage.setItem(key, id);
  const job = await post(path, {...form, request_id: id});
  sessionStorage.removeItem(key);
  return job;
}

/**
 * Saves an answer as a file. A plain link could not carry the token.
 * @param {string} path
 * @param {string} name
 */
export async function download(path, name) {
  const href = URL.createObjectURL(await (await send(path, {})).blob());
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE_MS);
}
