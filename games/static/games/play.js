// The front page. The table does the playing; this mends a board too dense for no-guess.

import { tableOf } from "./table.js";

const table = tableOf();

addEventListener("table:error", ({ detail: { code, message, mines } }) => {
  const form = document.querySelector(".custom-size");
  if (code !== "too_dense" || !mines || !form) return;
  function action() {
    form.reset();
    form.elements.mines.value = mines;
    form.requestSubmit();
  }
  table.say(message, { tone: "bad", choice: { label: `Use ${mines} mines`, action } });
});

addEventListener("table:snapshot", () => document.getElementById("unfinished-refresh")?.remove());
addEventListener("table:snapshot", () => import("../stats/tonight.js"), { once: true });
