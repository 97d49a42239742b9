// Swapping in HTML that the server has drawn.

const shown = new WeakMap();

/** Replace an element's content if it has changed, keeping the focus and an open <details>. */
export function swap(element, html) {
  if (shown.get(element) === html) return;
  shown.set(element, html);
  const focused = element.contains(document.activeElement) ? document.activeElement.id : "";
  const wasOpen = element.querySelector("details")?.open;
  element.innerHTML = html;
  if (wasOpen) element.querySelector("details")?.setAttribute("open", "");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * Return a function that runs the latest work given to it, but not during a press in `root`.
 * A browser drops a click whose button was replaced between the press and the release.
 */
export function betweenClicks(root) {
  let pressed = false;
  let waiting = null;

  function release() {
    setTimeout(() => {
      pressed = false;
      waiting?.();
      waiting = null;
    }, 30);
  }

  root.addEventListener("pointerdown", ({ target }) => {
    pressed = Boolean(target.closest("button, summary, a"));
  });
  for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, release);
  return (work) => {
    waiting = pressed ? work : null;
    if (!pressed) work();
  };
}
