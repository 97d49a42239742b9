// Same boards: Start, one attempt, and Next board, which leads only as far as the next Start.

import { shownScore } from "./score.js";

// A key that is pressed twice for Next board must not start that board's clock.
const SECOND_PRESS_MS = 500;
const ALL_PLAYED = {
  title: "All played",
  text: "That was your last board. Your place can change until the close.",
};

export function sameBoards({ root, table, plan, listen, status, isBusy, isEarly, offer }) {
  const { boards } = plan;
  // The first board that has not ended. It may be behind, and then the server refuses a start.
  let next = Number(shownScore().board);
  let onTable = next;
  let [keyAt, offeredAt] = [0, Number.NEGATIVE_INFINITY];

  const isAllPlayed = () => next > boards.length;

  function offerNext() {
    onTable = next;
    const level = boards[next - 1] ?? boards.at(-1);
    const veil = {
      title: `Board ${next} of ${boards.length}`,
      text: `${plan.levels[level].name}. You have one attempt, and the clock starts at once.`,
    };
    offer(level, {}, isAllPlayed() ? { start: null, veil: ALL_PLAYED } : { veil });
  }

  function askToGiveUp() {
    table.say("You have one attempt at this board. If you give it up, it stays uncleared.", {
      choice: { label: "Give it up", action: table.resign },
      cancel: "Keep playing",
    });
  }

  function goOn() {
    offerNext();
    offeredAt = performance.now();
    root.querySelector("[data-part=veilButton]").focus({ preventScroll: true });
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  }

  function start() {
    if (isEarly() || (keyAt > offeredAt && keyAt - offeredAt < SECOND_PRESS_MS)) return;
    table.start({ mode: plan.mode, tournament: plan.code, board: next });
    table.board.focus();
  }

  listen("table:restart", () => {
    if (isBusy()) askToGiveUp();
    else if (status() === "ready") start();
    else goOn();
  });
  listen("table:end", () => {
    next = Math.max(next, onTable + 1);
  });
  listen("tournament:score", () => {
    next = Math.max(next, Number(shownScore().board) || 0);
    if (status() === "ready" && onTable !== next) offerNext();
  });

  const note = ({ type }) => {
    keyAt = type === "keydown" ? performance.now() : 0;
  };
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, note, true);

  return {
    offer: offerNext,
    restartLabel() {
      if (isBusy()) return "Give up";
      return isAllPlayed() ? "Done" : "Next board";
    },
  };
}
