// The mouse, as in the desktop game. Mouse events report each button; pointer events do not.

const LEFT = 0;
const MIDDLE = 1;
const RIGHT = 2;
const LEFT_HELD = 1;
const RIGHT_HELD = 2;
const SAME_CLICK_MS = 50;
const NEAR_MISS_PX = 64;

export function listenToMouse({ grid, box }, hand, signal) {
  // What a release would do: "tap", "chord" or nothing.
  let intent = null;
  let pressedOnGrid = false;
  let releasedAt = Number.NEGATIVE_INFINITY;

  function preview(event) {
    hand.press(intent && hand.cellOf(event.target), intent);
  }

  function cancel() {
    if (!intent) return;
    intent = null;
    hand.press(null);
  }

  function down(event) {
    if (event.button > RIGHT || event.sourceCapabilities?.firesTouchEvents) return;
    event.preventDefault();
    const index = hand.cellOf(event.target);
    if (index === null) return;
    hand.point(index);
    const both = event.buttons & LEFT_HELD && event.buttons & RIGHT_HELD;
    if (event.button === MIDDLE || both) intent = "chord";
    else if (event.button === LEFT && !event.ctrlKey) intent = "tap";
    else hand.mark(index, event);
    preview(event);
  }

  function up(event) {
    releasedAt = event.timeStamp;
    const [action, index] = [intent, hand.cellOf(event.target)];
    cancel();
    if (action && index !== null) hand[action](index, event);
  }

  function move(event) {
    // The release may have happened where the page could not see it.
    if (event.buttons === 0) cancel();
    if (intent) preview(event);
    hand.hover(hand.cellOf(event.target));
  }

  // Voice control and some screen readers send a click with no press before it.
  function click(event) {
    const index = hand.cellOf(event.target);
    const bare = event.detail === 0 && event.timeStamp - releasedAt > SAME_CLICK_MS;
    if (bare && index !== null) hand.tap(index, event);
  }

  // A beacon that just misses the cells asks for no menu. Windows opens one at the release.
  function isSlip({ target, clientX: x, clientY: y }) {
    const { left, right, top, bottom, width } = box.getBoundingClientRect();
    const near = width > 0 && Math.max(left - x, x - right, top - y, y - bottom) <= NEAR_MISS_PX;
    return pressedOnGrid || (near && !target.closest?.("a, input, textarea, dialog"));
  }

  function notePress({ type, target }) {
    pressedOnGrid = type === "mousedown" && grid.contains(target);
  }

  for (const type of ["mousedown", "touchstart", "keydown"]) {
    addEventListener(type, notePress, { signal, capture: true });
  }
  // floor-ignore: iOS has no such event, and no menu to prevent.
  addEventListener("contextmenu", (event) => isSlip(event) && event.preventDefault(), { signal });
  grid.addEventListener("mousedown", down, { signal });
  grid.addEventListener("click", click, { signal });
  for (const type of ["contextmenu", "auxclick", "selectstart", "dragstart"]) {
    grid.addEventListener(type, (event) => event.preventDefault(), { signal });
  }
  addEventListener("mousemove", move, { signal });
  addEventListener("mouseup", up, { signal });
  addEventListener("blur", cancel, { signal });
}
