// The game master hands out seats, and takes them back.

import { complain, post } from "../lib/api.js";
import { button, fill, h, icon, notice, sheet, svg, toast } from "../lib/dom.js";
import { choiceField, segments } from "../lib/fields.js";
import { host } from "../lib/host.js";

/**
 * @typedef {{ who: string, name: string, link: string, code: string[] }} Seat
 * @typedef {{ seats: Seat[], shows: string, lan: boolean }} Seating
 */

const MOST_IN_A_ROW = 4;
const SHOWS = { nothing: "Nothing", bloodied: "If bloodied", numbers: "Numbers" };

export const noSeats = () => notice("A seat on each player's phone needs yomi on a computer, started with “yomi serve --lan”.");

/** @param {{ path: string }} live */
export const seatsButton = (live) =>
  button([icon("seats"), "Seats"], () => seatsSheet(live.path).catch(complain), { id: "seats" });

/** @param {string} path Of a table, an encounter or a match. */
async function seatsSheet(path) {
  if (!host.seats) return sheet("Seats", noSeats(), h("p", "Here, tap each player's move for them."));
  /** @returns {Promise<Seating>} */
  const arrange = (changes = {}) => post(`seats/${path}`, changes);
  const list = h("div.stack");
  const first = await arrange();

  /** @param {Seating} seating @param {string} who Whose code is in sight: only one, for the camera's sake. */
  function show(seating, who) {
    const { seats } = seating;
    const seat = seats.find((each) => each.who === who) ?? seats[0];
    if (!seat) return fill(list, h("p", "Nobody in this fight is a player."));
    const takeBack = async () => {
      show(await arrange({ back: seat.who }), seat.who);
      toast(`The old code for ${seat.name} no longer works.`);
    };
    const names = Object.fromEntries(seats.map((each) => [each.who, each.name]));
    const onchange = (/** @type {any} */ event) => show(seating, event.target.value);
    const picker = (seats.length > MOST_IN_A_ROW ? choiceField : segments)("seat", "Whose seat", names, seat.who);
    fill(
      list,
      seats.length > 1 ? h("div", { onchange }, picker) : h("h3", seat.name),
      qrCode(seat),
      h(
        "div.row.even",
        h("a.button", { id: "seat-link", href: seat.link, target: "_blank" }, "Open it here"),
        button("Take it back", () => takeBack().catch(complain), { id: "take-back" }),
      ),
    );
  }

  show(first, "");
  const onchange = (/** @type {any} */ event) => arrange({ shows: event.target.value }).catch(complain);
  sheet(
    "Seats",
    first.lan
      ? h("p.muted", "Each player scans their own code, and can play only their own moves.")
      : notice("For phones to reach a seat, start yomi with “yomi serve --lan”."),
    list,
    h("div", { onchange }, segments("shows", "What players see of a foe's health", SHOWS, first.shows)),
  );
}

/** @param {Seat} seat */
function qrCode({ name, code }) {
  const squares = code.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const box = `0 0 ${code.length} ${code.length}`;
  const path = svg("path", { d: squares.join("") });
  return svg("svg", { class: "qr", viewBox: box, role: "img", "aria-label": `QR code for ${name}` }, path);
}
