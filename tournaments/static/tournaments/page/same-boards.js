// Same boards: Start, one attempt, and Next board, which leads only as far as the next Start.

import { shownScore } from "./score.js";

const SECOND_PRESS_MS = 500;
const ALL_PLAYED = {
  title: "All played",
  text: "That was your last board. Your place can change until the close.",
};

/**
 * Return a function that has the key just pressed ignored for a moment. Pressed twice, Next board's
 * would start that board's clock, and Start's would dig. second-click.js does this for pointers.
 */
function secondPressGuard() {
  let [last, guarded, until] = [null, null, 0];
  function onPress(event) {
    last = event.key;
    if (!last || last !== guarded || !(event.repeat || performance.now() < until)) {
      guarded = null;
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, onPress, true);
  return () => {
    [guarded, until] = [last, performance.now() + SECOND_PRESS_MS];
  };
}

export function sameBoards({ root, table, plan, listen, status, isBusy, isEarly, offer }) {
  const { boards } = plan;
  // The first board that has not ended. It may be behind, and then the server refuses a start.
  let next = Number(shownScore().board);
  let onTable = next;
  const ignoreSecondPress = secondPressGuard();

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
    ignoreSecondPress();
    root.querySelector("[data-part=veilButton]").focus({ preventScroll: true });
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  }

  function start() {
    if (isEarly()) return;
    ignoreSecondPress();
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

  return {
    offer: offerNext,
    restartLabel() {
      if (isBusy()) return "Give up";
      return isAllPlayed() ? "Done" : "Next board";
    },
  };
}
