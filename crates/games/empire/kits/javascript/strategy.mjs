// How the empire plays: it builds wherever it may, and then marches on the enemy's towns.

/**
 * @typedef {{unitid: number, price: number, dependency: number}} UnitType
 * @typedef {object} State
 * @property {number} round_number
 * @property {{playerid: number, money: number, upgrades: number[]}[]} player_info
 * @property {[string, string][]} [map]
 * @property {[id: string, type: number, node: string, player: number][]} units
 * @property {[node: string, player: number][]} towns
 * @property {string} [last_command_status]
 * @typedef {Map<string, string>} Units the node of each of this bot's units, by the unit's id
 * @typedef {Map<string, number>} Towns the owner of each town, by the town's node
 */

// The protocol does not tell these, so they are the usual settings.
const TOWN_PRICE = 10;
const UNITS_PER_TOWN = 3;

/**
 * The viewer paints this on the board when the bot is chosen.
 * @param {object} shape
 */
function draw(shape) {
  if (process.env.BOTYARD_SEED) console.log("@draw", JSON.stringify(shape));
}

/** Lives for one match, so it is the place for whatever you want to remember. */
export class Empire {
  /** @type {Record<string, string[]>} */
  roads = Object.create(null);
  round = 0;
  /** @type {string[]} */
  unmoved = [];

  /** @param {{yourid: number, available_units: UnitType[]}} round0 */
  constructor({ yourid, available_units }) {
    this.id = yourid;
    this.soldier = available_units.filter((type) => !type.dependency)[0];
  }

  /**
   * A turn goes in order: moves, upgrades, towns, units, and then a pass.
   * @param {State} state
   */
  command(state) {
    const [{ money }] = state.player_info.filter((player) => player.playerid === this.id);
    /** @type {Units} */
    const units = new Map();
    for (const [id, , node, player] of state.units) {
      if (player === this.id) units.set(id, node);
    }
    const towns = new Map(state.towns);
    if (this.round !== state.round_number) {
      // The map comes only in round 1.
      for (const [from, to] of state.map ?? []) {
        this.roads[from] ??= [];
        this.roads[from].push(to);
      }
      this.round = state.round_number;
      this.unmoved = [...units.keys()];
      console.log(`round ${this.round}: ${money} money, ${units.size} units`);
    } else if (state.last_command_status !== "OK") {
      console.log(state.last_command_status);
      return { type: "pass" };
    }
    return this.move(units, towns) ?? this.buy(money, units, towns) ?? { type: "pass" };
  }

  /**
   * @param {Units} units
   * @param {Towns} towns
   */
  move(units, towns) {
    while (this.unmoved.length > 0) {
      const unitid = this.unmoved.pop() ?? "";
      const otherUnits = new Map(units);
      otherUnits.delete(unitid);
      const taken = new Set(otherUnits.values());
      const way = this.way(units.get(unitid) ?? "", (node) => {
        if (towns.has(node)) return towns.get(node) !== this.id;
        // A site needs only one unit.
        return this.isSite(node, towns) && !taken.has(node);
      });
      if (way.length > 1) {
        draw({ line: way, color: towns.has(way[way.length - 1]) ? "red" : "green" });
        return { type: "move", unitid, from: way[0], to: way[1] };
      }
    }
    return undefined;
  }

  /**
   * @param {number} money
   * @param {Units} units
   * @param {Towns} towns
   */
  buy(money, units, towns) {
    const site = [...units.values()].find((node) => this.isSite(node, towns));
    if (site) return money >= TOWN_PRICE ? { type: "buy_town", nodeid: site } : undefined;
    const own = [...towns.keys()].filter((node) => towns.get(node) === this.id);
    if (money < this.soldier.price || units.size >= UNITS_PER_TOWN * own.length) return undefined;
    const town = own[units.size % own.length];
    return { type: "buy_unit", unittype: this.soldier.unitid, nodeid: town };
  }

  /**
   * Whether a town may be built on a node.
   * @param {string} node
   * @param {Towns} towns
   */
  isSite(node, towns) {
    return ![node, ...this.roads[node]].some((near) => towns.has(near));
  }

  /**
   * The nodes on the shortest way to the nearest goal, with both ends.
   * @param {string} start
   * @param {(node: string) => boolean} isGoal
   */
  way(start, isGoal) {
    const ways = new Map([[start, [start]]]);
    for (const [node, way] of ways) {
      if (isGoal(node)) return way;
      for (const next of this.roads[node]) {
        if (!ways.has(next)) ways.set(next, [...way, next]);
      }
    }
    return [];
  }
}
