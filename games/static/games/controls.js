// A table's buttons and the keys that stand for them.

import { letterOf } from "./keys.js";

// Letters work only while the focus is on the table, so that dictation sets nothing off.
const LETTERS = { n: "restartByLetter", h: "hint", p: "pause", m: "mode", z: "zoom" };
const ANYWHERE = { F2: "restart", "?": "keys", "؟": "keys" };

export function listenToControls(root, actions, board, signal) {
  function click(event) {
    // An answered question takes its button away, and the focus would go with it.
    if (event.target.matches("[data-part=offer], [data-part=cancel]")) board.focus();
    const button = event.target.closest("[data-action]");
    const action = actions[button?.dataset.action];
    if (!action) return;
    event.preventDefault();
    // After a pointer's click the keys belong to the board again, not to this button.
    if (event.detail > 0 || button.closest("[data-part=result]")) board.focus();
    if (button.getAttribute("aria-disabled") !== "true") action();
  }

  function press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (target.closest("input, select, textarea") || document.querySelector("dialog:modal")) return;
    const name = ANYWHERE[key] ?? (root.contains(target) && LETTERS[letterOf(event)]);
    if (!name) return;
    event.preventDefault();
    actions[name]();
  }

  root.addEventListener("click", click, { signal });
  document.addEventListener("keydown", press, { signal });
}
