// The keys that act on the cell under the cursor. Those for the whole game are the table's.

const STEPS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };
const GESTURES = ["enter", "dig", "mark", "chord"];
const SPELLINGS = { " ": "space", "؟": "?" };
const STRIDE = 5;

/** The key's Latin letter, or "". On a layout in another script, that is the one at its place. */
export function letterOf({ key = "", code = "" }) {
  if (/^[ -~]$/.test(key)) return /[a-z]/i.test(key) ? key.toLowerCase() : "";
  return code.match(/^Key([A-Z])$/)?.[1].toLowerCase() ?? "";
}

/** The key's name in the bindings, which accounts/preferences/keys.py describes. */
export const keyOf = (event) => letterOf(event) || SPELLINGS[event.key] || event.key?.toLowerCase();

/** The action that the player has bound this press to, if any. */
export function actionOf(event, { keys }) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const ending = `:${keyOf(event)}`;
  return keys
    .split(" ")
    .find((pair) => pair.endsWith(ending))
    ?.split(":")[0];
}

function destination({ key, shiftKey, ctrlKey }, action, { column, row }, { columns, rows }) {
  const step = STEPS[key.startsWith("Arrow") ? key.slice(5).toLowerCase() : action];
  if (step) {
    const stride = shiftKey ? STRIDE : 1;
    return [column + step[0] * stride, row + step[1] * stride];
  }
  return {
    Home: [0, ctrlKey ? 0 : row],
    End: [columns, ctrlKey ? rows : row],
    PageUp: [column, 0],
    PageDown: [column, rows],
  }[key];
}

const clamp = (value, count) => Math.min(Math.max(value, 0), count - 1);

export function listenToKeys(surface, hand, preferences, signal) {
  function down(event) {
    if (event.altKey || event.metaKey) return;
    const action = actionOf(event, preferences);
    const target = destination(event, action, surface.slots[hand.cursor], surface);
    // With no action, Space would scroll the board out of sight.
    if (event.key === " ") event.preventDefault();
    if (!target && !GESTURES.includes(action)) return;
    event.preventDefault();
    if (target) {
      const [column, row] = target;
      hand.steer(surface.indexAt(clamp(column, surface.columns), clamp(row, surface.rows)));
    } else if (!event.repeat) {
      hand.steer(hand.cursor);
      hand[action](hand.cursor, event);
    }
  }

  surface.grid.addEventListener("keydown", down, { signal });
}
