// The browser's own storage. It may be blocked or full, and the session must go on without it.

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(JSON.stringify(key)));
  } catch {
    return null;
  }
}

/** A `value` of null is removed. */
export function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(JSON.stringify(key));
    else localStorage.setItem(JSON.stringify(key), JSON.stringify(value));
  } catch (error) {
    console.warn(error); // the rows are still in memory, and are uploaded from there
  }
}

/** Whether this tab alone has the key. Two on one session would overwrite each other's rows. */
export function claim(key) {
  if (!navigator.locks) return true;
  return new Promise((resolve) => {
    const hold = () => {
      resolve(true);
      return new Promise(() => {}); // until the tab closes
    };
    navigator.locks
      .request(JSON.stringify(key), { signal: AbortSignal.timeout(1500) }, hold)
      .catch((error) => resolve(error.name === "SecurityError"));
  });
}
