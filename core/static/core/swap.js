// Swapping in HTML that the server has drawn, without undoing what the player is doing in it.

const FIELDS = "input[name]:not([type=hidden], [type=file]), select[name], textarea[name]";
const FOCUSABLE = "a[href], button, input, select, textarea, summary";

const shown = new WeakMap();

const isBox = ({ type }) => type === "checkbox" || type === "radio";
const keyOf = (field) =>
  [field.form?.getAttribute("action"), field.name, isBox(field) && field.value].join();

function isEdited(field) {
  if (isBox(field)) return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  const saved = [...field.options].findIndex((option) => option.defaultSelected);
  return field.selectedIndex !== Math.max(saved, 0);
}

/** What finds a control again in new HTML. */
const identity = (control) =>
  control.id || (control.name ? keyOf(control) : (control.href ?? control.textContent.trim()));

/** Replace an element's content if it has changed, keeping edits, the focus and open <details>. */
export function swap(element, html) {
  if (shown.get(element) === html) return;
  shown.set(element, html);
  const all = (selector) => [...element.querySelectorAll(selector)];
  const focused = all(FOCUSABLE).find((control) => control === document.activeElement);
  const wanted = focused && identity(focused);
  const { selectionStart, selectionEnd } = focused ?? {};
  const wereOpen = all("details").map((details) => details.open);
  const edited = new Map(all(FIELDS).flatMap((old) => (isEdited(old) ? [[keyOf(old), old]] : [])));

  element.innerHTML = html;
  for (const [index, details] of all("details").entries()) details.open ||= wereOpen[index];
  for (const field of all(FIELDS)) {
    const old = edited.get(keyOf(field));
    if (old && isBox(old)) field.checked = old.checked;
    else if (old) field.value = old.value;
  }
  const again = wanted && all(FOCUSABLE).find((control) => identity(control) === wanted);
  if (again) again.focus({ preventScroll: true });
  if (again && typeof selectionStart === "number") {
    again.setSelectionRange(selectionStart, selectionEnd);
  }
}

/**
 * Return a function that runs the latest work given to it, but not during a press in `root`.
 * A browser drops a click whose button was replaced between the press and the release.
 */
export function betweenClicks(root, signal) {
  let pressed = false;
  let waiting = null;

  function press({ target }) {
    pressed = Boolean(target.closest("button, summary, a, label, input"));
  }

  function release() {
    setTimeout(() => {
      pressed = false;
      waiting?.();
      waiting = null;
    }, 30);
  }

  root.addEventListener("pointerdown", press, { signal });
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(type, release, { signal });
  }
  return (work) => {
    waiting = pressed ? work : null;
    if (!pressed) work();
  };
}
