// Registers the service worker once the page has what it needs. Plain HTTP offers none.

const AFTER_LOAD_MS = 2000;
const SERVICE_WORKER = document.querySelector("[data-service-worker]").dataset.serviceWorker;

function register() {
  // The site works without it, so a refusal (as in some private windows) is not an error.
  navigator.serviceWorker?.register(SERVICE_WORKER).catch(() => {});
}

addEventListener("load", () => setTimeout(register, AFTER_LOAD_MS));
