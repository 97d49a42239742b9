// Steps that are moves, such as the fewest clicks, each bring the field as it is by then.

/** Return a stepper's `onStep`. */
export const showStepsView = (board) => (at, proof) => {
  const { view } = proof.steps[at];
  if (view) board.apply({ view });
};
