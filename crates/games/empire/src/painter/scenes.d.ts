// Made from Rust types by crates/web/tests/declarations.rs. Do not edit.

/**
 * A unit's serial, the id of its type, and its node. A scene has hundreds, so they are arrays.
 *
 * @minItems 3
 * @maxItems 3
 */
export type SceneUnit = [number, number, number];
/**
 * What a command asked for.
 */
export type SceneAction =
  | {
      kind: "move";
      serial: number;
      from: number;
      to: number;
    }
  | {
      kind: "buyUpgrade";
      upgrade: number;
    }
  | {
      kind: "buyTown";
      node: number;
    }
  | {
      kind: "buyUnit";
      unitType: number;
      node: number;
    };

/**
 * What a game's painter is given.
 */
export interface Scenes {
  staticScene: EmpireStaticScene;
  scene: EmpireScene;
}
/**
 * The graph, and what can be bought.
 */
export interface EmpireStaticScene {
  nodeNames: string[];
  edges: [number, number][];
  /**
   * The x and y of each node, if the map places all of them.
   */
  positions: [number, number][] | null;
  unitTypes: UnitType[];
  upgrades: Upgrade[];
}
export interface UnitType {
  unitid: number;
  name: string;
  price: number;
  /**
   * The upgrade that it needs, or 0.
   */
  dependency: number;
  attack_power: number;
  defense_level: number;
  /**
   * Edges a turn.
   */
  speed: number;
}
export interface Upgrade {
  upgradeid: number;
  name: string;
  price: number;
  /**
   * The upgrade that it needs, or 0.
   */
  dependency: number;
  /**
   * Raises income, in percent.
   */
  productivity_bonus: number;
  /**
   * Raises the defence of units in their own towns, in percent.
   */
  defense_bonus: number;
}
/**
 * The position after a command.
 */
export interface EmpireScene {
  round: number;
  /**
   * The seat whose turn it is.
   */
  turn: number;
  /**
   * The players, in seat order.
   */
  players: ScenePlayer[];
  /**
   * For each node, the seat that has a town there.
   */
  towns: (number | null)[];
  /**
   * For each node, the seat whose territory it is.
   */
  territory: (number | null)[];
  /**
   * The command that the latest input carried out.
   */
  command: SceneCommand | null;
}
/**
 * What one seat owns.
 */
export interface ScenePlayer {
  money: number;
  income: number;
  /**
   * The ids of its upgrades.
   */
  upgrades: number[];
  units: SceneUnit[];
  isOut: boolean;
}
/**
 * A command that was carried out, and what came of it.
 */
export interface SceneCommand {
  seat: number;
  action: SceneAction;
  fight: SceneFight | null;
  hasTakenTown: boolean;
}
/**
 * An attack, as the attacker sees it.
 */
export interface SceneFight {
  /**
   * The chance of winning, from 0 to 1.
   */
  chance: number;
  won: boolean;
}
