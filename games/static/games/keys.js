// The keys that act on the cell under the cursor. Those for the whole game are the table's.

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ACTIONS = { " ": "enter", Enter: "enter", d: "dig", f: "mark", b: "mark", c: "chord" };
const STRIDE = 5;

/** The key's Latin letter, or "". On a layout in another script, that is the one at its place. */
export function letterOf({ key = "", code = "" }) {
  if (/^[ -~]$/.test(key)) return /[a-z]/i.test(key) ? key.toLowerCase() : "";
  return code.match(/^Key([A-Z])$/)?.[1].toLowerCase() ?? "";
}

function destination({ key, shiftKey, ctrlKey }, { column, row }, { columns, rows }) {
  if (key in STEPS) {
    const stride = shiftKey ? STRIDE : 1;
    return [column + STEPS[key][0] * stride, row + STEPS[key][1] * stride];
  }
  return {
    Home: [0, ctrlKey ? 0 : row],
    End: [columns, ctrlKey ? rows : row],
    PageUp: [column, 0],
    PageDown: [column, rows],
  }[key];
}

const clamp = (value, count) => Math.min(Math.max(value, 0), count - 1);

export function listenToKeys(surface, hand, signal) {
  function down(event) {
    if (event.altKey || event.metaKey) return;
    const target = destination(event, surface.slots[hand.cursor], surface);
    const action = event.ctrlKey ? null : ACTIONS[letterOf(event) || event.key];
    if (!target && !action) return;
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
