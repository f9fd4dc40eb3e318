// Made from Rust types by crates/web/tests/declarations.rs. Do not edit.

/**
 * What a game's painter is given.
 */
export interface Scenes {
  staticScene: AoEffectStaticScene;
  scene: AoEffectScene;
}
/**
 * The field.
 */
export interface AoEffectStaticScene {
  /**
   * The number of cells along each side.
   */
  size: number;
}
/**
 * The field at one moment.
 */
export interface AoEffectScene {
  /**
   * The arena's time, in milliseconds.
   */
  now: number;
  /**
   * The same time as people read it. It stops when the round ends.
   */
  clock: string;
  /**
   * The fighters, in seat order.
   */
  fighters: SceneFighter[];
  /**
   * The attacks of the latest input.
   */
  blasts: SceneBlast[];
}
/**
 * One seat's fighter.
 */
export interface SceneFighter {
  /**
   * The id of its process.
   */
  id: string;
  x: number;
  y: number;
  health: number;
  energy: number;
  isOut: boolean;
  /**
   * What an arena script keeps about this fighter, as JSON.
   */
  scriptState: string | null;
}
/**
 * An attack, with the cell at its centre.
 */
export interface SceneBlast {
  seat: number;
  x: number;
  y: number;
  energy: number;
  damage: number;
}
