// The one-step sign-up. Listeners are on the document, since a refusal replaces the form.

const formOf = (event) => event.target.closest(".quick-signup");

function reveal(form, shown) {
  const button = form.querySelector("[data-reveal]");
  form.elements.password1.type = shown ? "text" : "password";
  button.textContent = shown ? "Hide" : "Show";
  button.setAttribute("aria-label", `${button.textContent} password`);
}

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-reveal]")) return;
  const form = formOf(event);
  reveal(form, form.elements.password1.type === "password");
});

// A browser remembers what a text field held, and offers to save only a password field's.
document.addEventListener("submit", (event) => formOf(event) && reveal(event.target, false), true);

function refuse(event, reason) {
  const refusal = formOf(event)?.querySelector("[data-part=refusal]");
  if (refusal) Object.assign(refusal, { textContent: reason, hidden: false });
}

document.addEventListener("htmx:sendError", (event) =>
  refuse(event, "The site cannot be reached. Check your connection, then try again."),
);

document.addEventListener("htmx:responseError", (event) =>
  refuse(
    event,
    event.detail.xhr.status === 403
      ? "This page is out of date, or cookies are blocked. Reload it, then try again."
      : "The site is busy or in trouble. Try again in a moment.",
  ),
);
