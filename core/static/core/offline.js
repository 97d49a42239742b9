// The offline page stands in for another, at that page's address, and gives way when it can.

const RETRY_MS = 3000;
const OWN_PATH = document.querySelector("[data-offline-path]").dataset.offlinePath;

async function retry() {
  const answer = await fetch("/healthz", { cache: "no-store" }).catch(() => null);
  if (answer?.ok) location.reload();
}

if (location.pathname !== OWN_PATH) {
  setInterval(retry, RETRY_MS);
  addEventListener("online", retry);
}
