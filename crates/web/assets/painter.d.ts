// What the viewer and a game's painter promise each other.

import type { Point, Rectangle } from "botyard/geometry.js";
import type { FrameExchange } from "botyard/messages.js";
import type { Pen } from "botyard/pen.js";

/** What the chosen player knew. */
export interface SeatView {
  seat: number;
  /** The request that shows what the player sees in this frame. */
  request: string | null;
  /** Its recent exchanges, the latest first. */
  exchanges: FrameExchange[];
}

/** What `unpackRequest` has besides a packed request, to give the request's exact text. */
export interface RequestContext<StaticScene, Scene> {
  staticScene: StaticScene;
  /** The scene of the state in which the request was sent. */
  scene: Scene;
  seat: number;
  /** The texts that the game has put into its `TextTable`, by their numbers. */
  texts: string[];
}

/** The point in a match that is to be painted. */
export interface Moment<Scene> {
  scene: Scene;
  /** The scene that `scene` is turning into. It is `scene` itself if there is none yet. */
  next: Scene;
  /** Whether there is a next frame yet. Its scene may be the same object. */
  hasNext: boolean;
  /** How far `scene` has turned into `next`, from 0 to 1. */
  blend: number;
  /** The scene of so many frames ago, if it has been loaded. */
  past: (frames: number) => Scene | undefined;
  /** When it is, in the game's words: `round 5`, or `the end`. */
  title: string;
  /** How many frames follow. It is infinite while the match goes on. */
  framesLeft: number;
  /** Each seat's name. */
  names: string[];
  /** What the chosen player knew, if the user wants to see that. */
  seatView: SeatView | null;
}

/** Paints and describes the scenes of one match. A painter's `main.js` makes it. */
export interface Painter<Scene> {
  /** The whole board, in the painter's own units. */
  bounds: Rectangle;
  /** The size of a cell or a node, which scales a bot's drawings. */
  cellSize: number;
  /** For how many further steps a bot's drawing stays. */
  maxDrawingAge: number;
  paint(pen: Pen, moment: Moment<Scene>): void;
  /** Where a point of a bot's drawing lies on the board. */
  locate(point: Point | string, seat: number): Point | undefined;
  /** What a point is, for a bot that has given a wrong one. Without it, a point is `[x, y]`. */
  pointHint?: string;
  /** Sentences that tell a newcomer how to read the board. */
  legend?: string[];
  /** The line in the corner of the board. It tells of what is about to happen. */
  caption(moment: Moment<Scene>): string;
  /** What the scoreboard says about a seat. */
  describeSeat(scene: Scene, seat: number): { text: string; isOut: boolean };
  /** The tooltip's lines for a place that has no hit area. */
  describePlace(place: Point, moment: Moment<Scene>): string[];
  /** A request or a reply as people would read it. It may throw on what it does not expect. */
  formatMessage(message: unknown, scene: Scene, names: string[]): string | undefined;
}
