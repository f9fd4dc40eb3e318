// Made from Rust types by crates/web/tests/declarations.rs. Do not edit.

/**
 * An ant's x, its y, and 1 if it is laden, else 0. A scene has hundreds, so they are arrays.
 *
 * @minItems 3
 * @maxItems 3
 */
export type SceneAnt = [number, number, number];
/**
 * A pile's x, its y, and its amount of food.
 *
 * @minItems 3
 * @maxItems 3
 */
export type ScenePile = [number, number, number];

/**
 * What a game's painter is given.
 */
export interface Scenes {
  staticScene: AntsStaticScene;
  scene: AntsScene;
}
/**
 * The terrain and the hills.
 */
export interface AntsStaticScene {
  /**
   * The lines of the map's file, from north to south.
   */
  rows: string[];
  /**
   * The x and y of each seat's hill.
   */
  hills: [number, number][];
}
/**
 * The board after a round.
 */
export interface AntsScene {
  round: number;
  /**
   * The colonies, in seat order.
   */
  colonies: SceneColony[];
  piles: ScenePile[];
  /**
   * The ants that died in this round, in the order in which they were taken out.
   */
  deaths: SceneDeath[];
}
/**
 * One seat's colony.
 */
export interface SceneColony {
  ants: SceneAnt[];
  /**
   * The food in its hill.
   */
  store: number;
  isOut: boolean;
}
/**
 * Where an ant died.
 */
export interface SceneDeath {
  seat: number;
  /**
   * The place that the ant had in its colony's list.
   */
  index: number;
  x: number;
  y: number;
}
