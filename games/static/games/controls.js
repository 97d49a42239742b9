// A table's buttons and the keys that stand for them.

import { actionOf, keyOf } from "./keys.js";

const KEYED = ["restart", "restart-twice", "hint", "pause", "mode", "zoom", "focus", "keys"];
// Other keys work only while the focus is on the table, so that dictation sets nothing off.
const ANYWHERE = /^(f\d|\?)$/;
const CONTROLS = "button, a, summary";
const MIDDLE = 1;
// Nobody answers a loss sooner than this.
const REACTION_MS = 200;
// Presses this close together are one run.
const RUN_MS = 450;

export function listenToControls(root, actions, { config, preferences, state, board }, signal) {
  let endedAt = 0;
  // The last press of a key, and of a mouse button, that was part of the play.
  const playedAt = { keydown: -RUN_MS, mousedown: -RUN_MS };
  let restartedAt = -RUN_MS;
  let chordsWithMiddle = false;

  /** Space or a middle click restarts after a loss, unless it goes on from the play before it. */
  function restartQuickly(event) {
    const { type, target, timeStamp: at } = event;
    const isKey = type === "keydown";
    const asks = isKey ? event.key === " " : event.button === MIDDLE;
    const isLost = state.status() === "lost" && config.start && !state.isSpectator();
    if (asks && !isKey && state.status() === "playing") chordsWithMiddle = true;
    const goesOn = (isKey || chordsWithMiddle) && at - playedAt[type] < RUN_MS;
    if (!isLost || event.repeat || goesOn) playedAt[type] = at;
    const isOurs = root.contains(target) || (isKey && target.matches("body, main"));
    if (!asks || !isOurs || !preferences.quick_restart) return;
    if (target.closest(`${CONTROLS}, input, select, textarea, dialog`)) return;
    // The second half of a double press would open a cell of the new field.
    if (!isLost && at - restartedAt > REACTION_MS) return;
    event.preventDefault();
    event.stopPropagation();
    if (playedAt[type] === at || at - endedAt < REACTION_MS) return;
    restartedAt = at;
    chordsWithMiddle = false;
    actions.restart();
  }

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
    const { target } = event;
    const key = keyOf(event);
    if (event.repeat || (/^(space|enter)$/.test(key) && target.closest(CONTROLS))) return;
    if (target.closest("input, select, textarea") || document.querySelector("dialog:modal")) return;
    if (key === "escape" && root.classList.contains("focused")) return actions.focus();
    const name = actionOf(event, preferences);
    if (!KEYED.includes(name) || !(ANYWHERE.test(key) || root.contains(target))) return;
    event.preventDefault();
    actions[name](key);
  }

  function noteEnd({ timeStamp }) {
    endedAt = timeStamp;
  }

  for (const type of ["keydown", "mousedown"]) {
    document.addEventListener(type, restartQuickly, { capture: true, signal });
  }
  root.addEventListener("table:end", noteEnd, { signal });
  root.addEventListener("click", click, { signal });
  document.addEventListener("keydown", press, { signal });
}
