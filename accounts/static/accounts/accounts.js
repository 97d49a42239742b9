// Small comforts for the account pages, all of which work without them.

for (const choice of document.querySelectorAll('.settings [name="theme"]')) {
  choice.addEventListener("change", () => {
    document.documentElement.dataset.theme = choice.value;
  });
}

// Browsers offer the clipboard only to secure pages.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(source);
    }
  });
}

// Checking a password takes a moment. A second click in that moment would find the name taken
// or the code spent by the first, and its answer is the one that the browser would show.
for (const form of document.querySelectorAll(".account-form")) {
  const button = form.querySelector("button");
  const release = () => button.removeAttribute("aria-disabled");
  form.addEventListener("submit", (event) => {
    if (button.hasAttribute("aria-disabled")) event.preventDefault();
    button.setAttribute("aria-disabled", "true");
    setTimeout(release, 10_000); // The player may have stopped the request.
  });
  addEventListener("pageshow", release);
}
