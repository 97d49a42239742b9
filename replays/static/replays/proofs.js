// A moment's highlights, and its proof in the stepper. The steps of a long proof are fetched.

import { createStepper } from "../games/stepper.js";

export function createProofs(address, parts, board) {
  const stepper = createStepper(parts.proof, board, { keysFrom: document, within: parts.note });
  const asked = new Set();
  let shown = null;

  async function fetchSteps(moment) {
    asked.add(moment);
    const answer = await fetch(`${address}proof/${moment.at}/`)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    asked.delete(moment);
    if (!answer?.proof) return;
    moment.proof = answer.proof;
    if (shown.moment === moment) show(moment, shown.options);
  }

  function show(moment, options) {
    shown = { moment, options };
    if (!moment?.proof) {
      stepper.hide();
      return board.highlight(moment?.highlight);
    }
    // Until its steps arrive, a proof is one paragraph.
    stepper.show({ ...moment.highlight, ...moment.proof }, options);
    if (!moment.proof.steps && !asked.has(moment)) fetchSteps(moment);
  }

  return { show };
}
