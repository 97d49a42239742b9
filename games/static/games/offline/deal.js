// Laying mines in the browser, as games/engine/classic.py and noguess.py do on the server.

import { aroundOf, createLogic } from "./logic.js";

// Work is counted in numbers read, so a slow phone finds the same boards as a fast computer.
const DEALING_STEPS = 500_000;
const MENDING_STEPS = 4_000_000;
const REPLAYS = 200;
const MOST_BURIED = 0.1;
const SLICE_MS = 12;

/**
 * Lay the mines, away from the first click at `x`, `y` and its neighbours.
 * Resolves to their indices, row by row, or rejects with a message for the player.
 */
export async function deal({ width, height, mines, style, x, y }, random = Math.random) {
  const around = aroundOf({ width, height });
  const first = y * width + x;
  const clear = [first, ...around[first]];
  const allowed = [...around.keys()].filter((cell) => !clear.includes(cell));
  const dealer = { around, clear, allowed, mines, random, steps: 0 };
  const layout = style === "no-guess" ? await inSlices(search(dealer)) : shuffle(dealer);
  if (!layout) {
    throw new Error(
      `No no-guess board of ${width} × ${height} with ${mines} mines was found.` +
        " Try fewer mines, or play the classic style.",
    );
  }
  return allowed.filter((cell) => layout[cell]);
}

/** Run a generator to its result, and let the page draw and take input meanwhile. */
async function inSlices(work) {
  let since = performance.now();
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
    if (performance.now() - since < SLICE_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  }
}

/** A 1 for each mine. Every allowed layout is equally likely. */
function shuffle({ around, allowed, mines, random }) {
  const layout = new Uint8Array(around.length);
  let left = mines;
  for (const [place, cell] of allowed.entries()) {
    if (random() * (allowed.length - place) >= left) continue;
    layout[cell] = 1;
    left--;
  }
  return layout;
}

/** Try fair deals, which favour no layout. Where hardly any would pass, mend one instead. */
function* search(dealer) {
  while (dealer.steps < DEALING_STEPS) {
    const layout = shuffle(dealer);
    if (startPlay(dealer, layout).clears()) return layout;
    yield;
  }
  while (dealer.steps < DEALING_STEPS + MENDING_STEPS) {
    const layout = shuffle(dealer);
    if ((yield* mend(dealer, layout)) && !isPacked(dealer, layout)) return layout;
  }
  return null;
}

/** A swap can undo an earlier deduction, so play starts again until it gets through untouched. */
function* mend(dealer, layout) {
  for (let replay = 0; replay < REPLAYS; replay++) {
    const play = startPlay(dealer, layout);
    if (play.clears()) return true;
    do {
      if (dealer.steps >= DEALING_STEPS + MENDING_STEPS) return false;
      yield;
      for (const cell of chooseSwap(dealer, layout, play)) play.flip(cell);
    } while (!play.clears());
  }
  return false;
}

/** Play a known layout by logic alone, from the first click. */
function startPlay(dealer, layout) {
  const { around, clear, allowed } = dealer;
  const undecided = new Uint8Array(around.length).fill(1);
  const isOpen = (cell) => !undecided[cell] && !layout[cell];
  const isSeen = (cell) => around[cell].some(isOpen);
  const need = (_, cells) => cells.reduce((sum, cell) => sum + layout[cell], 0);
  const logic = createLogic(around, undecided, { isClue: isOpen, need });
  for (const cell of clear) undecided[cell] = 0;
  for (const cell of clear) logic.notice(cell);
  let left = allowed;

  return {
    left: () => left,
    isSeen,
    isWall: (cell) => isSeen(cell) && around[cell].some((other) => undecided[other]),
    flip(cell) {
      layout[cell] ^= 1;
      logic.notice(cell);
    },
    /** Go on as far as logic does. Once only mines or no mines are left, their count tells. */
    clears() {
      const before = logic.reads();
      for (const _ of logic.steps());
      dealer.steps += logic.reads() - before + 10 + left.length / 16;
      left = left.filter((cell) => undecided[cell]);
      return left.every((cell) => layout[cell] === layout[left[0]]);
    },
  };
}

/** A cell where play is stuck, and one of the other kind: unseen, if there is one. */
function chooseSwap(dealer, layout, play) {
  const { allowed, random } = dealer;
  const pick = (cells, wanted) => {
    // Most picks are among many, and a few blind tries save looking at them all.
    for (let tries = 0; tries < 30; tries++) {
      const cell = cells[Math.floor(random() * cells.length)];
      if (wanted(cell)) return cell;
    }
    dealer.steps += cells.length / 4;
    const found = cells.filter(wanted);
    return found[Math.floor(random() * found.length)];
  };
  const left = play.left();
  // With no undecided cell in sight, a wall of mines shuts the rest off: breach it.
  const stuck = pick(left, play.isSeen) ?? pick(allowed, play.isWall) ?? pick(left, () => true);
  const isUnlike = (cell) => layout[cell] !== layout[stuck];
  const unseen = pick(left, (cell) => isUnlike(cell) && !play.isSeen(cell));
  return [stuck, unseen ?? pick(allowed, isUnlike)];
}

/** Mines heaped where no number sees them mend any count, but make no game. */
function isPacked({ around, allowed, mines }, layout) {
  const isMine = (cell) => layout[cell];
  const buried = allowed.filter((cell) => isMine(cell) && around[cell].every(isMine));
  return buried.length > mines * MOST_BURIED;
}
