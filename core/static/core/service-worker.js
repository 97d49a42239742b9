// Shows the offline page when the site cannot be reached. It keeps no other page and no game.
// /service-worker.js sets `self.shell` and then loads this file.

const { version, page, files, staticRoot, probe } = self.shell;
const CACHE = `offline ${version}`;
// An offline page that stays open through an upgrade can still load the files that match it.
const OLD_VERSIONS_KEPT = 2;
const SLOW_MS = 3000;
const SILENT_MS = 5000;
const FINGERPRINT = /\/[0-9a-f]{12}\//;
const ANY_HEADERS = { ignoreVary: true };

// A proxy's answers for a site that is down. A 503 is the site's own, and reloads itself.
const isDown = ({ status }) => status === 502 || status === 504;
// The site's own logo and accent are among the files, but not under the static root.
const isFile = (url) =>
  url.startsWith(location.origin + staticRoot) || files.includes(url.replace(location.origin, ""));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function download(url) {
  const response = await fetch(url, { redirect: "error", priority: "low" });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return new Response(await response.blob(), response);
}

/** All or nothing: after a failure the last worker stays, and the next visit tries again. */
async function keepShell() {
  const [html, ...parts] = await Promise.all(
    [`${page}?version=${version}`, ...files].map(download),
  );
  await caches.delete(CACHE); // So that it is the newest, after a downgrade too.
  const cache = await caches.open(CACHE);
  await Promise.all(parts.map((part, place) => cache.put(files[place], part)));
  await cache.put(page, html); // Last, so a cache that has the page is whole.
  await self.skipWaiting();
}

async function dropOldShells() {
  const names = await caches.keys();
  let room = OLD_VERSIONS_KEPT;
  // A later cache than ours is that of a worker which is installing.
  for (const cacheName of names.slice(0, names.lastIndexOf(CACHE) + 1).reverse()) {
    if (cacheName === CACHE) continue;
    if (room && (await caches.match(page, { cacheName, ...ANY_HEADERS }))) room--;
    else await caches.delete(cacheName);
  }
}

async function takeOver() {
  await dropOldShells();
  await self.registration.navigationPreload?.enable();
  await self.clients.claim();
}

/** Storage can fail, and the site must work without it. */
const kept = (url, cacheName) => caches.match(url, { cacheName, ...ANY_HEADERS }).catch(() => {});

/** The network's answer, or null if there is none. */
async function ask({ preloadResponse, request }) {
  try {
    const response = (await preloadResponse) ?? (await fetch(request));
    return response.type === "error" ? null : response; // Firefox's preload does not throw.
  } catch {
    return null;
  }
}

async function keptIfDown(url, answer) {
  const response = await answer;
  if (response && !isDown(response)) return response;
  return (await kept(url, CACHE)) ?? response ?? Response.error();
}

/** A static file never queues behind pages, so it tells a busy site from a dead link. */
async function isAlive() {
  const answer = fetch(probe, { method: "HEAD", cache: "no-store" }).catch(() => null);
  const response = await Promise.race([answer, sleep(SILENT_MS)]);
  return Boolean(response) && !isDown(response);
}

/** Wait for a page for as long as the site shows signs of life. */
async function navigate(event) {
  const answer = keptIfDown(page, ask(event));
  // Whoever asks for this page has given up waiting already.
  if (new URL(event.request.url).pathname === page) return (await kept(page, CACHE)) ?? answer;
  for (;;) {
    const response = await Promise.race([answer, sleep(SLOW_MS)]);
    if (response) return response;
    if (!(await Promise.race([answer, isAlive()]))) return (await kept(page, CACHE)) ?? answer;
  }
}

/** An address with a fingerprint never changes, so any cache will do. In development it has none. */
async function staticFile(event) {
  const { url } = event.request;
  if (!FINGERPRINT.test(url)) return keptIfDown(url, ask(event));
  return (await kept(url)) ?? fetch(event.request);
}

self.addEventListener("install", (event) => event.waitUntil(keepShell()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET") return;
  if (mode === "navigate") event.respondWith(navigate(event));
  else if (isFile(url)) event.respondWith(staticFile(event));
});
