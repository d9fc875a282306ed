// A fight as a link, which holds it after the #, where no server sees it.

import { complain, post } from "../lib/api.js";
import { button, h, primary, sheet } from "../lib/dom.js";
import { begin, title } from "./draft.js";
import { textField } from "../lib/fields.js";
import { tellOfDisplaced } from "./files.js";
import { host } from "../lib/host.js";
import { ENCOUNTER, keysOf, opened } from "./snapshots.js";

export const LINKED = "#fight=";

/** Take up the fight that an address holds, and go to its answer. @param {string} hash @param {AbortSignal} signal */
export async function openLink(hash, signal) {
  const link = new URLSearchParams(hash.slice(1)).get("fight");
  const { keys, text } = await post("link", { link }, signal);
  const displaced = begin(opened(keys, "", text));
  location.replace(keys.system === ENCOUNTER ? "#encounter" : "#solve");
  tellOfDisplaced(displaced);
}

/** @param {() => import("./snapshots.js").Keys} fight */
export const shareButton = (fight) => button("Share", () => share(fight()).catch(complain), { id: "share" });

/** The sheet's own tap does the sending, since a browser allows that only just after one. @param {import("./snapshots.js").Keys} fight */
async function share(fight) {
  const url = new URL(LINKED + (await post("share", { scenario: keysOf(fight) })).link, location.href).href;
  const copy = () => navigator.clipboard.writeText(url).then(() => (copying.textContent = "Copied"), complain);
  const copying = primary("Copy", copy);
  const send = () => navigator.share({ title: title(/** @type {any} */ (fight)), url }).catch(complain);
  const onfocus = (/** @type {{ target: HTMLInputElement }} */ { target }) => target.select();
  sheet(
    "Share this fight",
    textField("link", "Its link, with every number in it", url, { readonly: true, onfocus }),
    host.seats && h("p.muted", "It opens where yomi runs at this address. Elsewhere, put the part from # after that yomi's address."),
    h("div.row", navigator.clipboard && copying, "share" in navigator && button("Send", send)),
  );
}
