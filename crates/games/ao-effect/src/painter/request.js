// What a bot was sent: as text for the inspector, and as marks on the field.

import { cellOf, isNear } from "./field.js";

/**
 * @import { SeatView } from "botyard/painter.js"
 * @import { Pen } from "botyard/pen.js"
 * @import { AoEffectScene } from "./scenes.js"
 * @typedef {{From?: string, Target: string, Data?: string, Tags: Record<string, string>}} AoMessage
 */

/**
 * @param {AoMessage} message
 * @param {(text: string) => string} withNames
 */
function formatAoMessage({ From, Target, Data = "", Tags }, withNames) {
  const { Action = "(no Action)", ...otherTags } = Tags;
  const parts = [Action];
  const otherParty = From ?? Target;
  const isPlayer = withNames(otherParty) !== otherParty;
  if (isPlayer) parts.push(`${From ? "from" : "to"} ${otherParty}`);
  for (const [name, value] of Object.entries(otherTags)) {
    if (!name.endsWith("Reference")) parts.push(`${name}=${value}`);
  }
  parts.push(Data.trim());
  return withNames(parts.filter(Boolean).join(" "));
}

/**
 * A line for each message, with ‹name› in place of each id.
 * @param {unknown} message one message, or a list of them
 * @param {AoEffectScene} scene
 * @param {string[]} names
 */
export function formatMessage(message, { fighters }, names) {
  /** @param {string} text */
  function withNames(text) {
    // The function keeps a `$` in a name from being read as a pattern.
    for (const [seat, { id }] of fighters.entries())
      text = text.replaceAll(id, () => `‹${names[seat]}›`);
    return text;
  }

  const messages = /** @type {AoMessage[]} */ ([message].flat());
  return messages.map((each) => formatAoMessage(each, withNames)).join("\n");
}

/**
 * The players in the latest GameState that a bot was sent, by their ids.
 * @param {SeatView} seatView
 * @returns {Record<string, {x?: unknown, y?: unknown} | undefined>}
 */
function lastSeenPlayers({ exchanges }) {
  const latestFirst = exchanges.flatMap(({ request }) => request?.split("\n").reverse() ?? []);
  const line = latestFirst.find((json) => json.includes('"Action":"GameState"'));
  if (!line) return {};
  try {
    return JSON.parse(JSON.parse(line).Data).Players ?? {};
  } catch {
    // A rival may have forged it.
    return {};
  }
}

/**
 * Marks where each fighter was in the latest GameState that the bot was sent.
 * @param {Pen} pen
 * @param {AoEffectScene} scene
 * @param {SeatView} seatView
 */
export function paintSeatView(pen, scene, seatView) {
  const players = lastSeenPlayers(seatView);
  for (const [seat, fighter] of scene.fighters.entries()) {
    const seen = players[fighter.id];
    if (typeof seen?.x !== "number" || typeof seen.y !== "number") continue;
    const seenAt = cellOf({ x: seen.x, y: seen.y });
    const nowAt = cellOf(fighter);
    const stroke = pen.colourOf(seat);
    if (isNear(seenAt, nowAt)) pen.line([seenAt, nowAt], { stroke, width: 0.08, dash: [0.1, 0.2] });
    pen.circle(seenAt, 0.85, { stroke, width: 0.1, dash: [0.3, 0.24] });
    pen.addHitArea(`seen ${seat}`, seenAt, 0.85, () => [
      "In the latest GameState that it was sent",
      JSON.stringify(seen),
    ]);
  }
}
