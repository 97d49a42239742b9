// The front page's row of choices, which here no server draws again for each one.

import { sizeOptions } from "./choice.js";

const row = document.querySelector(".chooser");
const toggle = row.querySelector("[role=switch]");
const custom = row.querySelector(".custom-size");
const refusal = document.getElementById("choice-error");

const hiddenField = ([name, value]) =>
  Object.assign(document.createElement("input"), { type: "hidden", name, value });

export function showChoice({ choice, error, typed }) {
  for (const link of row.querySelectorAll("nav a")) {
    const level = new URL(link.href).searchParams.get("level");
    link.setAttribute("href", `?${new URLSearchParams({ level, style: choice.style })}`);
    if (level === choice.level) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
  toggle.value = choice.style === "no-guess" ? "classic" : "no-guess";
  toggle.setAttribute("aria-checked", choice.style === "no-guess");
  for (const field of toggle.form.querySelectorAll("input")) field.remove();
  toggle.form.prepend(...Object.entries(sizeOptions(choice)).map(hiddenField));

  const size = typed ?? (choice.level === "custom" ? choice : null);
  custom.hidden = !size;
  custom.elements.style.value = choice.style;
  for (const name of ["width", "height", "mines"]) custom.elements[name].value = size?.[name] ?? "";
  refusal.hidden = !error;
  refusal.textContent = error ?? "";
}

/** Call back with the query of each choice, and of any other link to a board, and load no page. */
export function onChoice(callback) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="?"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    callback(link.search);
  });
  row.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = new URLSearchParams(new FormData(event.target));
    if (event.target === toggle.form) fields.set(toggle.name, toggle.value);
    callback(`?${fields}`);
  });
}

export const isTyping = () => custom.contains(document.activeElement);
