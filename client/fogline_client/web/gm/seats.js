/** @import { Battle } from "../board/battle.js" */
/** @import { Invitation, Seat } from "../board/protocol.js" */
import { button, html } from "../parts/dom.js";
import { attempt, field, input, openDialog } from "../parts/forms.js";
import { linkField } from "../parts/links.js";
import { sideBadge } from "../parts/sides.js";

/** @type {Record<Invitation["role"], string>} */
const WHO_SEES = {
  player: "plays, and sees that side alone",
  gm: "sees and may do everything: keep it to yourself",
  "playing-gm": "runs the clock and plays: keep it to yourself",
  spectator: "safe to post anywhere",
  gallery: "sees the whole board: not for players",
  follower: "sees that side, and gives no orders",
};

/**
 * @param {Battle} battle
 * @param {string} [seat] to show only its link
 */
export function showInvitations(battle, seat) {
  return attempt(async () => {
    const { invitations } = await battle.server.ask("invitations");
    const rows = invitations
      .filter((invitation) => !seat || invitation.seat === seat)
      .map(({ role, name, faction, link }) => {
        const holder = role === "follower" && faction ? `${name} of ${battle.sideOf(faction).name}` : name;
        const who = html("b", {}, faction ? sideBadge({ ...battle.sideOf(faction), name: holder }) : holder);
        return html(
          "div",
          { class: "field" },
          html("p", {}, who, html("small", {}, ` ${WHO_SEES[role]}`)),
          linkField(link, holder),
        );
      });
    openDialog(seat ? "The seat's new link" : "Invitations", rows);
  });
}

/**
 * @param {Battle} battle
 * @param {Seat} seat
 */
function askSubstitute(battle, seat) {
  const name = input({ required: true, maxlength: battle.known.limits.name_characters });
  const act = async () => {
    await battle.server.write("seat", { seat: seat.id, to: "substitute", name: name.value });
    showInvitations(battle, seat.id);
  };
  const note = html("p", {}, "The old link stops working at once. The draft stays with the seat.");
  openDialog(`A substitute for ${seat.name}`, [note, field("The substitute's name", name)], {
    label: "Hand it over",
    act,
  });
}

/**
 * @param {Battle} battle
 * @param {Seat} seat
 */
export function seatCard(battle, seat) {
  const { id, name, faction, connected, away, stands_in_for, sealed, sheet } = seat;
  /** @param {string} to */
  const set = (to) => battle.act("seat", { seat: id, to });
  const hold = sealed ? "away" : "away, holding";
  const presence = away ? { hold, bot: "a bot plays" }[away] : connected ? "here" : "not connected";
  const papers = sealed ? "sealed" : away ? sheet && "its draft will not be played" : "not sealed";
  const facts = [presence, papers, stands_in_for && `for ${stands_in_for}`].filter(Boolean);
  const giveBack = async () => (await set("give-back")) && showInvitations(battle, id);
  return html(
    "div",
    { class: "seat", role: "group", "aria-label": `Seat of ${name}` },
    html(
      "p",
      {},
      html("b", {}, sideBadge({ ...battle.sideOf(faction), name })),
      html("small", {}, ` ${facts.join(" · ")}`),
    ),
    sheet && html("details", {}, html("summary", {}, "Its orders"), html("code", { class: "prose" }, sheet)),
    battle.may("seat") &&
      html(
        "div",
        { class: "buttons" },
        away && button("Back", () => set("back")),
        away !== "hold" && button("Away", () => set("away")),
        away !== "bot" && button("Bot", () => set("bot")),
        stands_in_for ? button("Give back", giveBack) : button("Substitute…", () => askSubstitute(battle, seat)),
      ),
  );
}
