// A table's hints and the explanation of its loss, in the stepper. hints.js loads this.

import { makeRoom, releaseRoom, showCells } from "./in-sight.js";
import { openedBeside } from "./step-notes.js";
import { createStepper, loadLooks } from "./stepper.js";

const OPENED = "The hint opened a safe cell.";
const LIFTED = "The hint lifted a wrong beacon and opened its cell.";

export async function createProofs({ config, state, board, panel }, dismiss) {
  await loadLooks();
  let shown = null;
  // A pause or a new snapshot leaves a hint at its step.
  let reached = { of: null, step: 0 };
  const stepper = createStepper(panel.parts.proof, board, {
    onStep(step) {
      reached = { of: shown, step };
      setStepping(true);
    },
    onClose: () => (isLoss(shown) ? showLoss(shown) : dismiss()),
  });
  const setStepping = (value) => panel.parts.side.classList.toggle("stepping", value);
  const isLoss = (what) => what.type === "explanation";

  function showHint(hint) {
    const why = hint.steps?.length > 0 ? `${hint.lifts_beacon ? LIFTED : OPENED} Why:` : "";
    panel.say();
    if (hint.isOwn && reached.of !== hint) board.reveal(...hint.cell);
    stepper.show(hint, {
      step: reached.of === hint ? reached.step : 0,
      lead: why,
      opened: openedBeside(hint),
      // A partner's hint must not move the board under this player's finger.
      still: !hint.isOwn,
    });
  }

  function showLoss(loss) {
    const { safe, wrong, proof, text } = loss;
    function action() {
      panel.say();
      stepper.show(proof);
    }
    setStepping(false);
    board.highlight({ safe, wrong });
    panel.say(text, { tone: "bad", choice: proof && { label: "Show the proof", action } });
    if (!config.floatAtEnd) return;
    // The slab's button stays where it is, for a player who is already reaching for it.
    makeRoom(board, panel.parts.message, { keepTop: true });
    const answer = proof ? [proof.cell] : [];
    showCells(board, safe, [...answer, ...state.game.end.exploded], answer);
  }

  return {
    show(what) {
      shown = what;
      if (isLoss(what)) showLoss(what);
      else showHint(what);
    },
    hide() {
      setStepping(false);
      stepper.hide();
      releaseRoom(board);
    },
  };
}
