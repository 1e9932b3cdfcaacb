// The backend for `lightness preview`, which appends each trial to a file as it comes.

async function ask(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(`The preview's server answered ${response.status}`);
  return response.json();
}

export const preview = {
  isPilot: (id) => !id,
  // The data folder says who has finished, not the browser: the next preview may have another.
  past: (design, { id }) => ask(`past?${new URLSearchParams({ participant: id })}`),
  markFinished() {},

  async open(design, record) {
    const { rows } = record.data;
    let onDisk = 0;
    async function sendFrom(first) {
      if (first === rows.length) return;
      const total = rows.length;
      await ask("trials", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(rows.slice(first)),
      });
      onDisk = total;
    }
    return {
      // After a failure all are sent again: the server may be back with another folder.
      add: () => sendFrom(onDisk).catch(() => (onDisk = 0)),
      close: () => sendFrom(0),
    };
  },
};
