// Keeps the app's own files, so that it opens and can say so when the server is away.
// Nothing remembered is ever cached: every other request passes untouched.

declare const self: ServiceWorkerGlobalScope;
declare const APP_FILES: string[];
declare const APP_VERSION: string;

const kept = new Set(APP_FILES.map((path) => new URL(path, self.location.href).href));

async function dropOlderVersions(): Promise<void> {
  for (const name of await caches.keys()) if (name !== APP_VERSION) await caches.delete(name);
}

async function fromServerOrCache(request: Request): Promise<Response> {
  const reply = await fetch(request).catch(() => Response.error());
  return reply.ok ? reply : ((await caches.match(request)) ?? reply);
}

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(APP_VERSION).then((cache) => cache.addAll(APP_FILES)));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(dropOlderVersions());
});

self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && kept.has(event.request.url.replace(/#.*/, "")))
    event.respondWith(fromServerOrCache(event.request));
});

export {};
