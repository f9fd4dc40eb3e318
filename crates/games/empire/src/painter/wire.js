// The exact text of what a bot was sent in its turn. The scene has all of it but the status.

/**
 * @import { RequestContext } from "botyard/painter.js"
 * @import { EmpireScene, EmpireStaticScene } from "./scenes.js"
 */

/**
 * Each node that has an owner, as its name and the owner's id, sorted by the owners.
 * @param {(number | null)[]} owners
 * @param {string[]} nodeNames
 */
function byPlayer(owners, nodeNames) {
  const owned = owners.flatMap((seat, node) => (seat === null ? [] : [{ seat, node }]));
  owned.sort((a, b) => a.seat - b.seat);
  return owned.map(({ seat, node }) => [nodeNames[node], seat + 1]);
}

/**
 * @param {string} status what came of the latest command, or nothing in a turn's first request
 * @param {RequestContext<EmpireStaticScene, EmpireScene>} context
 */
export function unpackRequest(status, { staticScene: { nodeNames, edges }, scene }) {
  const { round, players, towns, territory } = scene;
  /** @param {[number, number]} edge */
  const bothWays = ([from, to]) => [
    [nodeNames[from], nodeNames[to]],
    [nodeNames[to], nodeNames[from]],
  ];
  return JSON.stringify({
    round_number: round,
    player_info: players.map(({ money, upgrades }, seat) => ({
      playerid: seat + 1,
      money,
      upgrades,
    })),
    map: round === 1 ? edges.flatMap(bothWays) : undefined,
    units: players.flatMap(({ units }, seat) =>
      units.map(([serial, type, node]) => [
        `${seat + 1}_${type}_${serial}`,
        type,
        nodeNames[node],
        seat + 1,
      ]),
    ),
    towns: byPlayer(towns, nodeNames),
    territories: byPlayer(territory, nodeNames),
    last_command_status: status || undefined,
  });
}
