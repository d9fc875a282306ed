// Whatever answers the page's requests. It is `yomi serve`, unless site/start.js puts a worker in its place.

export const host = {
  /** @type {(address: string, options: RequestInit) => Promise<Response>} */
  fetch: (address, options) => fetch(address, options),
  /** Whether other devices can reach it. */
  seats: true,
  /** What to say when a request gets no reply. */
  silent: "yomi is not answering. Check that “yomi serve” is running, and try again.",
};
