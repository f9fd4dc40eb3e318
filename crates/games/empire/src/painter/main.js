// Paints empire. An edge is about 1 long.

import { counted } from "botyard/dom.js";
import { placeNodes, province } from "botyard/layout.js";
import { between } from "botyard/pen.js";

/**
 * @import { Moment, Painter } from "botyard/painter.js"
 * @import { Pen, Point } from "botyard/pen.js"
 * @import { EmpireScene as Scene, EmpireStaticScene, SceneCommand, SceneUnit as Unit, UnitType } from "./scenes.js"
 */

const CASTLE = "m-.22 .17v-.4h.11v.08h.055v-.08h.11v.08h.055v-.08h.11v.4z";
const PROVINCE = 0.68;

/**
 * Scales the points so that the middle edge is 1 long.
 * @param {Point[]} points
 * @param {[number, number][]} edges
 * @returns {Point[]}
 */
function normalise(points, edges) {
  const lengths = edges.map(([from, to]) =>
    Math.hypot(points[from][0] - points[to][0], points[from][1] - points[to][1]),
  );
  const middle = lengths.sort((a, b) => a - b)[lengths.length >> 1] || 1;
  return points.map(([x, y]) => [x / middle, y / middle]);
}

/**
 * @param {EmpireStaticScene} staticScene
 * @returns {Painter<Scene>}
 */
export default function makePainter({ nodeNames, edges, positions, unitTypes: units, upgrades }) {
  const points = normalise(positions ?? placeNodes(nodeNames.length, edges), edges);
  const provinces = points.map((point) => new Path2D(`M${province(point, points, PROVINCE).join("L")}z`));
  const roads = new Path2D(edges.map(([from, to]) => `M${points[from]}L${points[to]}`).join(""));
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    [Math.min, Math.max].map((pick) => pick(...points.map((it) => it[axis]))),
  );
  const typeOf = (/** @type {number} */ kind) => units.find((it) => it.unitid === kind) ?? units[0];
  const upgradeName = (/** @type {number} */ id) =>
    upgrades.find((it) => it.upgradeid === id)?.name ?? `${id}`;
  /** @type {(node: number) => Point} */
  const camp = (node) => [points[node][0], points[node][1] + 0.3];

  /**
   * @param {Unit[]} army
   * @returns {[UnitType, number][]}
   */
  const byType = (army) =>
    units
      .map(
        (type) =>
          /** @type {[UnitType, number]} */ ([type, army.filter((it) => it[1] === type.unitid).length]),
      )
      .filter(([, count]) => count);

  /**
   * @param {Pen} pen
   * @param {Scene} scene
   */
  function paintLand(pen, { towns, territory: land }) {
    const { x, y, width, height } = pen.visible;
    const [ground, seen] = [
      pen.pick("#f3ecd8", "#2b2c2b"),
      provinces.flatMap((path, node) => (pen.sees(points[node], 1) ? [{ path, node }] : [])),
    ];
    pen.box([x + width / 2, y + height / 2], [width, height, 0], { fill: pen.pick("#c4dfe8", "#11283a") });
    for (const { path } of seen) pen.shape(path, { stroke: pen.pick("#dfeeee", "#1a3a4e"), width: 0.2 });
    for (const { path } of seen) pen.shape(path, { fill: ground });
    for (const { path, node } of seen) {
      const owner = towns[node] ?? land[node];
      if (owner !== null) {
        pen.shape(path, { fill: pen.pick("#ffffff", "#1d2025") });
        pen.faded(towns[node] === null ? 0.22 : 0.38, () => pen.shape(path, { fill: pen.colourOf(owner) }));
      }
      pen.shape(path, { stroke: pen.pick("#fffdf6", "#1c1e20"), width: 0.02 });
    }
    pen.shape(roads, { stroke: pen.pick("#6f6450", "#a39d8a"), width: 0.034, dash: [0.02, 0.06] });
  }

  /**
   * @param {Pen} pen
   * @param {Moment<Scene>} moment
   * @param {number} node
   */
  function paintNode(pen, { scene, names }, node) {
    const [at, town, owner] = [points[node], scene.towns[node], scene.territory[node]];
    if (town !== null) {
      pen.shape(new Path2D(`M${at}${CASTLE}`), { stroke: pen.paper, width: 0.06 });
      pen.shape(new Path2D(`M${at}${CASTLE}`), { fill: pen.colourOf(town) });
      pen.emblem(town, [at[0], at[1] + 0.01], 0.075, { fill: pen.paper });
    } else if (owner !== null) pen.emblem(owner, at, 0.07, { rim: pen.paper });
    else pen.circle(at, 0.06, { fill: pen.paper, stroke: pen.pick("#8d7b5a", "#8f8975"), width: 0.025 });
    pen.text(nodeNames[node], [at[0], at[1] - (town === null ? 0.19 : 0.34)], 0.13, {
      fill: pen.pick("#5d5647", "#bdb9ad"),
      halo: null,
      weight: 500,
    });
    const holding =
      town !== null
        ? `A town of ${names[town]}`
        : owner !== null
          ? `Territory of ${names[owner]}`
          : "Nobody's";
    const neighbours = () =>
      edges.filter((edge) => edge.includes(node)).map(([from, to]) => nodeNames[from + to - node]);
    pen.spot(`node ${node}`, at, 0.28, () => [
      nodeNames[node],
      holding,
      `next to ${neighbours().join(", ")}`,
    ]);
  }

  /**
   * @param {Pen} pen
   * @param {number} seat
   * @param {Unit[]} army
   * @param {Point} at
   */
  function paintArmy(pen, seat, army, at) {
    const isRoomy = pen.pixel < 0.016;
    const label = isRoomy
      ? byType(army)
          .map(([type, count]) => `${count}${[...type.name][0] ?? "?"}`)
          .join(" ")
      : `${army.length}`;
    const size = Math.max(0.165, Math.min(0.26, 9 * pen.pixel));
    const width = size * (1.5 + 0.56 * label.length);
    pen.box(at, [width, size * 1.45, size * 0.72], {
      fill: pen.paper,
      stroke: pen.colourOf(seat),
      width: 0.028,
    });
    pen.emblem(seat, [at[0] - width / 2 + size * 0.7, at[1]], size * 0.3);
    pen.text(label, [at[0] + size * 0.36, at[1] + size * 0.04], size, { halo: null, weight: 700 });
  }

  /**
   * @param {Pen} pen
   * @param {Moment<Scene>} moment
   */
  function paintArmies(pen, { scene, next, blend, names }) {
    const deed = blend > 0 ? next.command : null;
    const move = deed?.action.kind === "move" ? deed.action : null;
    scene.players.forEach((player, seat) => {
      const marcher =
        deed?.seat === seat ? player.units.find((unit) => unit[0] === move?.serial) : undefined;
      for (const [node, army] of Map.groupBy(
        player.units.filter((unit) => unit !== marcher),
        (unit) => unit[2],
      )) {
        if (pen.sees(points[node], 1)) paintArmy(pen, seat, army, camp(node));
        pen.spot(`army ${node}`, camp(node), 0.22, () => [
          `${names[seat]}: ${counted(army.length, "unit")} on ${nodeNames[node]}`,
          ...byType(army).map(
            ([it, count]) =>
              `${count} × ${it.name} (attack ${it.attack_power}, defence ${it.defense_level}, speed ${it.speed})`,
          ),
          army
            .slice(0, 12)
            .map(([serial, kind]) => `${seat + 1}_${kind}_${serial}`)
            .join(", "),
        ]);
      }
      if (marcher && deed && move) {
        const eased = blend * blend * (3 - 2 * blend);
        const reach = deed.fight === null ? eased : 0.72 * Math.sin(Math.min(1, blend * 1.15) * Math.PI);
        paintArmy(pen, seat, [marcher], between(camp(marcher[2]), camp(move.to), reach));
      }
    });
  }

  /**
   * @param {Pen} pen
   * @param {SceneCommand} deed
   * @param {boolean} isDecided
   */
  function paintDeed(pen, { seat, action, fight, hasTakenTown: captured }, isDecided) {
    if (action.kind === "buyUpgrade") return;
    const [node, from] = action.kind === "move" ? [action.to, action.from] : [action.node, null];
    const stroke = pen.colourOf(seat);
    if (from === null || (captured && isDecided)) pen.circle(points[node], 0.46, { stroke, width: 0.035 });
    if (from === null) return;
    const [tail, tip] = [0.22, 0.74].map((share) => between(points[from], points[node], share));
    const barb = (/** @type {number} */ turn) => {
      const angle = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]) + turn;
      return /** @type {Point} */ ([tip[0] + Math.cos(angle) * 0.14, tip[1] + Math.sin(angle) * 0.14]);
    };
    pen.line([tail, tip, barb(0.55), tip, barb(-0.55)], { stroke, width: fight === null ? 0.035 : 0.07 });
    if (fight === null) return;
    const { chance, won } = fight;
    const [label, size] = [
      `${Math.round(chance * 100)}%${isDecided ? (won ? " won" : " lost") : ""}`,
      Math.max(0.19, 13 * pen.pixel),
    ];
    /** @type {Point} */
    const at = [points[node][0], points[node][1] + (tail[1] < tip[1] ? 0.45 + size : -0.36 - size)];
    pen.box(at, [size * (1 + 0.6 * label.length), size * 1.6, size * 0.4], { fill: pen.ink });
    pen.text(label, at, size, { fill: pen.paper, halo: null, weight: 750 });
  }

  /** @param {SceneCommand} deed */
  function inWords({ action, fight, hasTakenTown }) {
    if (action.kind === "buyUnit") return `buys a ${typeOf(action.unitType).name} on ${nodeNames[action.node]}`;
    if (action.kind === "buyUpgrade") return `buys ${upgradeName(action.upgrade)}`;
    if (action.kind === "buyTown") return `builds a town on ${nodeNames[action.node]}`;
    const [to, spoils] = [nodeNames[action.to], hasTakenTown ? ", taking the town" : ""];
    if (fight === null) return `moves from ${nodeNames[action.from]} to ${to}${spoils}`;
    return `attacks ${to} at ${Math.round(fight.chance * 100)}% and ${fight.won ? "wins" : "loses"}${spoils}`;
  }

  const MARGIN = PROVINCE + 0.25;
  return {
    bounds: {
      x: left - MARGIN,
      y: top - MARGIN,
      width: right - left + 2 * MARGIN,
      height: bottom - top + 2 * MARGIN,
    },
    cell: 1,
    lingers: 0,
    retell: () => undefined,
    locate: (point) => (typeof point === "string" ? points[nodeNames.indexOf(point)] : undefined),
    ground: () => [],

    caption(/** @type {Scene} */ { round, turn, command: deed }, names) {
      return `Round ${round} · ${deed ? `${names[deed.seat]} ${inWords(deed)}` : `${names[turn]} to ${round ? "play" : "give its name"}`}`;
    },

    figures(/** @type {Scene} */ scene, seat) {
      const { money, income, units, upgrades, isOut } = scene.players[seat];
      return {
        text: [
          `${money} money (+${income})`,
          counted(units.length, "unit"),
          ...upgrades.map(upgradeName),
        ].join(" · "),
        isOut,
      };
    },

    paint(pen, /** @type {Moment<Scene>} */ moment) {
      const { scene, next, blend } = moment;
      paintLand(pen, scene);
      points.forEach((point, node) => pen.sees(point, 1) && paintNode(pen, moment, node));
      paintArmies(pen, moment);
      const deed = blend > 0 ? next.command : scene.command;
      if (deed) paintDeed(pen, deed, blend === 0 || blend > 0.43);
    },
  };
}
