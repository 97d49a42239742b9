// A table's buttons and the keys that stand for them.

const KEYS = { n: "new", h: "hint", p: "pause", m: "mode", z: "zoom", "?": "keys", F2: "new" };
// Letters work only while the focus is on the table, so that dictation sets nothing off.
const ANYWHERE = ["F2", "?"];

export function listenToControls(root, actions, board, signal) {
  function click(event) {
    const button = event.target.closest("[data-action]");
    const action = actions[button?.dataset.action];
    if (!action) return;
    event.preventDefault();
    // After a pointer's click the keys belong to the board again, not to this button.
    if (event.detail > 0 || button.closest("[data-part=result]")) board.focus();
    if (button.ariaDisabled !== "true") action();
  }

  function press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (target.closest("input, select, textarea") || document.querySelector("dialog:modal")) return;
    const name = KEYS[key] ?? KEYS[key.toLowerCase()];
    if (!name || !(root.contains(target) || ANYWHERE.includes(key))) return;
    event.preventDefault();
    actions[name]();
  }

  root.addEventListener("click", click, { signal });
  document.addEventListener("keydown", press, { signal });
}
