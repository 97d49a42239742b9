// Posts to a view that learn/solving.py wraps in `replies`.

const PATIENCE_MS = 15_000;
export const UNREACHABLE = "The site cannot be reached just now. Try that again.";
const SIGNED_OUT = "You have signed in or out since this page was opened. Reload it.";

/** Return the server's reply, or `{error}`. */
export async function send(url, fields) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: JSON.parse(document.body.getAttribute("hx-headers")),
      body: new URLSearchParams(fields),
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    if (!isJson && [0, 401, 403].includes(response.status)) {
      return { error: { message: SIGNED_OUT } };
    }
    return await response.json();
  } catch {
    return { error: { message: UNREACHABLE } };
  }
}
