// Looking after what is saved: a backup out and in, and a player renamed or forgotten.

import { complain, post } from "../lib/api.js";
import { bullets, button, closeSheet, download, h, notice, primary, sheet } from "../lib/dom.js";
import { form, submit, textField } from "../lib/fields.js";

const MOST_BYTES = 100e6;

export const backupButton = (attributes = {}) => button("Back up all", () => backUp().catch(complain), attributes);

/** One file out and in, for every player, party and fight. */
export function backupRow() {
  const input = /** @type {HTMLInputElement} */ (h("input", { type: "file", hidden: true, id: "backup-file" }));
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) restore(file).catch((error) => sheet(`${file.name} was not restored`, notice(error.message)));
    input.value = "";
  });
  return h(
    "div.row",
    backupButton({ id: "backup" }),
    button("Restore", () => input.click(), { id: "restore" }),
    input,
  );
}

async function backUp() {
  /** @type {{ name: string, base64: string, left_out: string[] }} */
  const made = await post("backup", {});
  const text = atob(made.base64);
  download({ name: made.name, text: new Uint8Array(text.length).map((_, index) => text.charCodeAt(index)) });
  if (made.left_out.length) sheet("Left out of the backup", bullets(made.left_out));
}

/** @param {File} file */
async function restore(file) {
  if (file.size > MOST_BYTES) throw new Error(`The page takes a backup of up to ${MOST_BYTES / 1e6} MB.`);
  /** @type {{ told: string[] }} */
  const { told } = await post("restore", file);
  sheet(
    "Restored",
    told.map((line) => h("p", line)),
    h("div.row", primary("Carry on", closeSheet)),
  );
  // Every list on the page may have grown.
  document.querySelector("dialog")?.addEventListener("close", () => dispatchEvent(new HashChangeEvent("hashchange")));
}

/**
 * @param {string} player
 * @param {(name: string) => void} become Is given the new name, or none if they were forgotten.
 */
export function playerRow(player, become) {
  const rename = async (/** @type {{ to: string }} */ { to }) =>
    become((await post("players/rename", { player, to })).player);
  const forget = async () => {
    await post("players/forget", { player });
    become("");
  };
  /** @param {(given: any) => Promise<void>} act @param {HTMLElement} question @param {string} verb */
  const asking = (act, question, verb) =>
    button(`${verb} ${player}`, () =>
      sheet(`${verb} ${player}`, form(act, question, h("div.row", submit(verb), button("Cancel", closeSheet)))),
    );
  return h(
    "div.row",
    asking(rename, textField("to", "New name", player, { autofocus: true }), "Rename"),
    asking(forget, h("p", "This player's bouts, course and progress are deleted for good."), "Forget"),
  );
}
