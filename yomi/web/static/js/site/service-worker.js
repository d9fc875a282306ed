// Keeps the whole site for use offline. The build puts this beside the page, after a line that sets `site`.
//
// A new edition takes over only once all of it is here, and shows at the next visit. Open tabs run on from memory.

/** @type {any} */
const worker = globalThis;
/** @type {{ edition: string, files: string[] }} */
const { edition, files } = worker.site;
/** @type {string} */
const scope = worker.registration.scope;
const own = `${scope} ${edition}`;
/** These keep their addresses from one edition to the next. */
const CHANGING = ["index.html", "manifest.webmanifest"];

worker.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropOld()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { origin, pathname } = new URL(event.request.url);
  if ((origin + pathname).startsWith(scope)) event.respondWith(kept(origin + pathname, event.request));
});

async function keepAll() {
  const cache = await caches.open(own);
  await Promise.all(
    files.map(async (name) => {
      const changing = CHANGING.includes(name);
      const address = name === "index.html" ? scope : scope + name;
      const response = (!changing && (await caches.match(address))) || (await fetch(address, { cache: changing ? "reload" : "default" }));
      if (!response.ok) throw new Error(`${address} is missing.`);
      await cache.put(address, response);
    }),
  );
  await worker.skipWaiting();
}

/** The edition before stays, since a tab may be loading it at this moment. */
async function dropOld() {
  const older = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== own);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} address @param {Request} request */
async function kept(address, request) {
  const wanted = address === `${scope}index.html` ? scope : address;
  return (await caches.match(wanted, { cacheName: own, ignoreVary: true })) ?? (await caches.match(wanted, { ignoreVary: true })) ?? fetch(request);
}
