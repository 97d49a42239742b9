// A lesson's worked examples: a position, and its steps.

import { createBoard } from "../games/board.js";
import { createStepper } from "../games/stepper.js";
import { showStepsView } from "./step-views.js";

const CELL_PX = 46;

for (const section of document.querySelectorAll("[data-example]")) {
  const part = (name) => section.querySelector(`[data-part=${name}]`);
  const example = JSON.parse(section.querySelector("script").textContent);
  const board = createBoard(part("board"), {
    ...example,
    label: `Example: ${section.dataset.example}`,
    readOnly: true,
    preferences: { cell_size: 0, hard_layout: "sideways" },
    room: () => ({ width: part("board").clientWidth, height: example.height * CELL_PX }),
    onDraw({ minesLeft }) {
      part("counter").textContent = minesLeft;
    },
  });
  const stepper = createStepper(part("stepper"), board, { onStep: showStepsView(board) });
  board.setOdds(example.odds);
  stepper.show(example.proof, { still: true });
}
