// What this coordinator offers, and what this reader may do.
import {heldToken, identify, request} from './api.js';

/** @type {Promise<Session>|null} */
let known = null;
const forget = () => {
  known = null;
};
addEventListener('tokenchange', forget);
addEventListener('reconnect', forget);

/** @return {Promise<Session>} */
export function session() {
  if (!known) {
    const caller = heldToken() ? identify(heldToken()).catch(() => null) : null;
    known = Promise.all([request('server'), caller]).then(([server, who]) => ({...server, caller: who}));
    known.catch(forget);
  }
  return known;
}

/**
 * Whoever has given no token is offered the actions, and asked for one.
 * @param {Session} session
 */
export const maySubmit = ({live, caller}) => live && !(caller && caller.role === 'viewer');

/**
 * @param {Session} now
 * @param {Job} job
 */
export function mayChange(now, job) {
  const {caller} = now;
  const another = caller && caller.role === 'submitter' && job.submitter && job.submitter !== caller.name;
  return maySubmit(now) && !another;
}
