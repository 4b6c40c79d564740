// The keys that step through a board. Those pressed while a page loads wait for it.

/** @type {string[]} */
let waiting = [];
/** @type {{keys: string[], handle: KeyHandler|null}|null} */
let listener = null;
let busy = false;

async function deliver() {
  if (busy) return;
  busy = true;
  try {
    while (listener && listener.handle && waiting.length > 0) await listener.handle(String(waiting.shift()));
  } finally {
    busy = false;
  }
}

addEventListener('keydown', (event) => {
  const typing = event.target instanceof Element && event.target.closest('input, select, textarea, dialog');
  if (typing || event.altKey || event.ctrlKey || event.metaKey) return;
  if (!listener || !listener.keys.includes(event.key)) return;
  event.preventDefault();
  // A key that is held should not go on acting once it has been let go.
  if (!event.repeat || waiting.length === 0) waiting.push(event.key);
  deliver();
});

/**
 * Collects these keys from now on.
 * @param {View} view
 * @param {string[]} keys
 * @return {(handle: KeyHandler) => void} Starts handing them over, one at a time.
 */
export function collectKeys(view, keys) {
  const own = listener = {keys, handle: /** @type {KeyHandler|null} */ (null)};
  waiting = waiting.filter((key) => keys.includes(key));
  view.signal.addEventListener('abort', () => {
    listener = null;
    // By then the next page has asked for them, if it wants them.
    queueMicrotask(() => {
      if (!listener) waiting = [];
    });
  });
  return (handle) => {
    own.handle = handle;
    deliver();
  };
}
