// What a stranger to a site for members gets in place of service-worker.js. It removes the offline
// page and then itself. Games that wait to be uploaded are in localStorage, and stay.

async function leave() {
  for (const name of await caches.keys()) {
    if (name.startsWith("offline ")) await caches.delete(name);
  }
  await self.registration.unregister();
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(leave()));
