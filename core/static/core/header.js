// The header's menus and inbox are <details>, which open without a script. This closes them again.

const header = document.querySelector(".lintel");
const opened = () => [...header.querySelectorAll("details[open]")];

function closeIf(test) {
  for (const details of opened().filter(test)) details.open = false;
}

header.addEventListener(
  "toggle",
  ({ target }) => target.open && closeIf((other) => other !== target),
  { capture: true },
);
addEventListener("keydown", ({ key }) => {
  const [details] = opened();
  if (key !== "Escape" || !details) return;
  details.open = false;
  details.querySelector("summary").focus();
});
// Safari gives a tapped link no focus, so it is the focus arriving elsewhere that counts.
addEventListener("focusin", ({ target }) => closeIf((each) => !each.parentNode.contains(target)));
// A wide window has no Menu button to close it with, and a narrow one no group's.
addEventListener("resize", () => closeIf((details) => details.offsetWidth === 0));
addEventListener("pagehide", () => closeIf(() => true));
