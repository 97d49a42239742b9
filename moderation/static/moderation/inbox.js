// Keeps the header's inbox up to date, and dismisses its notices without leaving the page.

import "../core/page-refresh.js";
import { swap } from "../core/swap.js";

const inbox = document.querySelector(".inbox");
const form = inbox.querySelector("form");
const refresher = inbox.querySelector("page-refresh");
const trouble = inbox.querySelector("[data-inbox-trouble]");
const parts = document.querySelectorAll(refresher.getAttribute("parts"));

function show(fresh) {
  for (const part of parts) {
    const found = fresh.getElementById(part.id);
    if (found) swap(part, found.innerHTML);
  }
}

async function dismiss(url) {
  const body = new URLSearchParams(new FormData(form));
  body.set("next", refresher.getAttribute("url"));
  const response = await fetch(url, { method: "POST", body });
  if (!response.ok) throw new Error(response.statusText);
  show(new DOMParser().parseFromString(await response.text(), "text/html"));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const buttons = () => [...form.querySelectorAll("[formaction]")];
  const place = buttons().indexOf(event.submitter);
  trouble.hidden = true;
  try {
    await dismiss(event.submitter?.getAttribute("formaction") ?? form.action);
  } catch {
    trouble.hidden = false;
    return;
  }
  // The button that had the focus has gone.
  if (!inbox.open || document.activeElement !== document.body) return;
  (buttons()[place] ?? buttons().at(-1) ?? inbox.querySelector("summary")).focus();
});

inbox.addEventListener("toggle", () => {
  trouble.hidden = true;
  if (inbox.open) refresher.refresh();
});

// From here on only a change is swapped in, and so read out.
show(document);

// A game's result brings one of these, which spares a request at the end of every game.
customElements.define(
  "inbox-update",
  class extends HTMLElement {
    connectedCallback() {
      show(this.querySelector("template").content);
      this.remove();
    }
  },
);
