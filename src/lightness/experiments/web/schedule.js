// The order of trials. The twin of schedule.py: the same seed gives the same session.

function randomIntegers(seed) {
  const mix = (value) => {
    value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
    value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
    return (value ^ (value >>> 16)) >>> 0;
  };
  let state = mix(seed);
  return (n) => {
    state = (state + 0x9e3779b9) >>> 0;
    return Math.floor((mix(state) * n) / 2 ** 32);
  };
}

function shuffled(block, below) {
  const order = [...block];
  for (let i = order.length - 1; i > 0; i--) {
    const j = below(i + 1);
    [order[i], order[j]] = [order[j], order[i]];
  }
  return order;
}

function repeatsAreApart(order, gap) {
  return order.every((trial, i) =>
    order.slice(i + 1, i + 1 + gap).every((later) => later.condition !== trial.condition),
  );
}

/**
 * The exported design, with the seed, the trials in order, and the task's twin.
 *
 * `shown` says what becomes of each exported grey code on this screen. A runner that corrects for
 * a measured gamma replaces it.
 */
export async function schedule(design, seed) {
  const twin = await import(`./tasks/${design.task}.js`);
  const below = randomIntegers(seed);
  const blocks = design.blocks.map((block) => block.map((number) => design.distinctTrials[number]));
  const practice = shuffled(blocks[0], below)
    .slice(0, design.session.practice_trials)
    .map((trial) => ({ ...trial, practice: true }));
  let trials = [];
  for (const block of blocks) {
    const gap = Math.min(design.repeatGap, Math.floor(block.length / 2) - 1);
    const justBefore = trials.slice(trials.length - gap);
    let order;
    do order = shuffled(block, below);
    while (!repeatsAreApart([...justBefore, ...order], gap));
    trials = trials.concat(order);
  }
  return {
    shown: { codes: [...Array(256).keys()], gamma: Number(design.facts.gamma) },
    ...design,
    twin,
    seed,
    nPractice: practice.length,
    trials: [...practice, ...trials].map(
      (trial) => twin.randomize?.(design, trial, below) ?? trial,
    ),
  };
}
