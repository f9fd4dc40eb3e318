// What the viewer and a game's painter promise each other.

import type { FrameExchange } from "botyard/messages.js";
import type { Pen, Point } from "botyard/pen.js";

/** What the chosen player knew. */
export interface Sight {
  seat: number;
  /** What the player was sent in this frame. */
  request: string | null;
  /** Its recent exchanges, the latest first. */
  exchanges: FrameExchange[];
}

/** The point in a match that is to be painted. */
export interface Moment<Scene> {
  scene: Scene;
  /** The scene that `scene` is turning into. */
  next: Scene;
  /** How far `scene` has turned into `next`, from 0 to 1. */
  blend: number;
  /** The scene of so many frames ago, if it has been loaded. */
  past: (frames: number) => Scene | undefined;
  /** Each seat's name. */
  names: string[];
  /** What the chosen player knew, if only that is to be shown. */
  sight: Sight | null;
}

/** Paints and describes the scenes of one match. A painter's `main.js` makes it. */
export interface Painter<Scene> {
  /** The whole board, in the painter's own units. */
  bounds: Pen["visible"];
  /** The size of a cell or a node, which scales a bot's drawings. */
  cell: number;
  /** For how many further steps a bot's drawing stays. */
  lingers: number;
  paint(pen: Pen, moment: Moment<Scene>): void;
  /** Where a point of a bot's drawing lies on the board. */
  locate(point: Point | string, seat: number): Point | undefined;
  /** What the scoreboard says about a seat. */
  figures(scene: Scene, seat: number): { text: string; isOut: boolean };
  /** A request or a reply as people would read it. It may throw on what it does not expect. */
  retell(message: unknown, scene: Scene, names: string[]): string | undefined;
  /** The line in the corner of the board. */
  caption(scene: Scene, names: string[]): string;
  /** The details of a place at which nothing has been painted. */
  ground(point: Point, moment: Moment<Scene>): string[];
}
