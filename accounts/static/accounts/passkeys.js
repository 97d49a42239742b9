// Has the device make or use a passkey, and sends its answer with the form.

// A passkey belongs to a host's name, so browsers refuse one at an IP address.
const isAnAddress = /^[\d.]+$|^\[/.test(location.hostname);
const works = isSecureContext && "PublicKeyCredential" in window && !isAnAddress;

const FAILURES = {
  NotAllowedError: "No passkey was used. Try again when you are ready.",
  InvalidStateError: "This device already has a passkey for your account.",
  TypeError: "The site could not be reached. Check your connection, then try again.",
};

const toBytes = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));

const toText = (buffer) =>
  btoa(String.fromCharCode(...new Uint8Array(buffer)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

function ask(options) {
  const publicKey = { ...options, challenge: toBytes(options.challenge) };
  if (!options.user) return navigator.credentials.get({ publicKey });
  publicKey.user = { ...options.user, id: toBytes(options.user.id) };
  publicKey.excludeCredentials = options.excludeCredentials?.map((key) => ({
    ...key,
    id: toBytes(key.id),
  }));
  return navigator.credentials.create({ publicKey });
}

function asJson({ id, rawId, type, response }) {
  const parts = [
    "clientDataJSON",
    "attestationObject",
    "authenticatorData",
    "signature",
    "userHandle",
  ].filter((part) => response[part]);
  const encoded = Object.fromEntries(parts.map((part) => [part, toText(response[part])]));
  return JSON.stringify({ id, rawId: toText(rawId), type, response: encoded });
}

async function fetchChallenge(form) {
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(form.dataset.passkey, { method: "POST", body });
  const answer = await response.json().catch(() => ({}));
  if (answer.options) return answer;
  throw new Error(answer.error ?? "The site gave no answer. Reload the page, then try again.");
}

function offer(form) {
  const button = form.querySelector("button");
  const refusal = form.querySelector("[role=alert]");
  let busy = false;
  const setBusy = (now) => {
    busy = now;
    button.setAttribute("aria-busy", now);
  };
  addEventListener("pageshow", () => setBusy(false));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    refusal.hidden = true;
    try {
      const { options, challenge } = await fetchChallenge(form);
      form.elements.credential.value = asJson(await ask(options));
      form.elements.challenge.value = challenge;
      form.submit();
    } catch (error) {
      refusal.textContent = FAILURES[error.name] ?? error.message;
      refusal.hidden = false;
      setBusy(false);
    }
  });
}

for (const element of document.querySelectorAll("[data-passkeys]")) {
  element.hidden = (element.dataset.passkeys === "work") !== works;
}
for (const form of document.querySelectorAll("form[data-passkey]")) offer(form);
