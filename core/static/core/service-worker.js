// Shows the offline page when the site cannot be reached. It keeps no other page and no game.
// /service-worker.js sets `self.shell` and then loads this file.

const { page, files } = self.shell;
const CACHE = `offline ${files[0]}`;

async function keepShell() {
  await (await caches.open(CACHE)).addAll([page, ...files]);
  await self.skipWaiting();
}

async function dropOldShells() {
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  await self.registration.navigationPreload?.enable();
  await self.clients.claim();
}

async function networkOr(fallback, { preloadResponse, request }) {
  try {
    return (await preloadResponse) ?? (await fetch(request));
  } catch {
    return (await caches.match(fallback, { ignoreVary: true })) ?? Response.error();
  }
}

self.addEventListener("install", (event) => event.waitUntil(keepShell()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldShells()));
self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET") return;
  if (mode === "navigate") event.respondWith(networkOr(page, event));
  else if (files.includes(new URL(url).pathname)) event.respondWith(networkOr(url, event));
});
