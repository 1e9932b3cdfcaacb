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
    async function send() {
      if (!record.data.rows.length) return;
      await ask("trials", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(record.data.rows),
      });
    }
    return {
      add: () => send().catch(console.warn), // the next trial, or the end, sends it again
      close: send,
    };
  },
};
