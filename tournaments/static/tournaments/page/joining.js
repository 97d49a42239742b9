// A guest who signs up or in from this page has asked to join, so that is done on their return.
// The wish is kept in the tab and not in the address, where any link could enter somebody.

import { store, stored } from "../../core/stored.js";

const KEY = "joining";

export function joinAfterSignIn(code) {
  const remember = ({ target }) => target.closest("[data-sign-in]") && store(KEY, code);
  for (const type of ["click", "submit"]) document.addEventListener(type, remember, true);
  const wanted = stored(KEY) === code;
  store(KEY, null);
  if (wanted) document.querySelector("form[data-join]")?.requestSubmit();
}
