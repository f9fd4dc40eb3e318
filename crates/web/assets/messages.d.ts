// Made from Rust types by crates/web/tests/declarations.rs. Do not edit.

/**
 * The millisecond at which a frame appears at normal speed, and the frame's step.
 * A match has thousands, so they are arrays.
 *
 * @minItems 2
 * @maxItems 2
 */
export type FrameTime = [number, number];
/**
 * The frame of a mark on the scrub bar, its kind, and the seat that it is about.
 *
 * @minItems 3
 * @maxItems 3
 */
export type TimelineMark = [number, MarkKind, number];
/**
 * The kinds of event that the viewer marks on its scrub bar.
 */
export type MarkKind = "fight" | "capture" | "elimination" | "timeout" | "error";
/**
 * A frame as it is sent. The first of a chunk is whole.
 */
export type PackedFrame = Frame | FrameChange;
/**
 * A place on the board in the bot's own terms: a cell, or a node's name.
 */
export type Point = [number, number] | string;

/**
 * All that the pages are sent, and what they unpack from it.
 */
export interface Messages {
  answers: Answers;
  exchange: FrameExchange;
}
/**
 * What the server answers to each of the pages' questions.
 */
export interface Answers {
  header: PlaybackHeader;
  timeline: TimelineUpdate;
  scenes: PackedFrame[];
  seats: PackedExchange[];
  lobby: LobbyStatus;
}
/**
 * What never changes in a match.
 */
export interface PlaybackHeader {
  game: string;
  /**
   * The seed as text, because a JavaScript number cannot hold every seed.
   */
  seed: string;
  /**
   * What the game calls one step, such as `round`.
   */
  stepName: string;
  /**
   * How the match is won, in a sentence. It may be empty.
   */
  goal: string;
  scoreTitle: string;
  secondaryMetricTitle: string | null;
  /**
   * Whether the match is shown as it is played.
   */
  isLive: boolean;
  /**
   * The number of frames in a chunk.
   */
  chunkSize: number;
  /**
   * The game's static scene. Only its painter knows the type.
   */
  staticScene: unknown;
}
/**
 * The part of a match's timeline that the viewer does not have yet.
 */
export interface TimelineUpdate {
  frames: FrameTime[];
  rows: ChartRow[];
  marks: TimelineMark[];
  /**
   * Whether the viewer should ask again at once.
   */
  hasMore: boolean;
  /**
   * Each seat's name. A bot may give its name after the match has begun.
   */
  names: string[];
  /**
   * For each seat, where its log is not known, if anywhere.
   */
  logGaps: (LogGap | null)[];
  /**
   * It grows whenever the latest frames may have changed.
   */
  revision: number;
  /**
   * How the match ended. It comes only with the last update.
   */
  ending: MatchEnding | null;
}
/**
 * What the charts show for each seat at the end of one step.
 */
export interface ChartRow {
  frame: number;
  scores: number[];
  secondaryMetrics: number[];
  /**
   * The time of each seat's slowest reply in the step.
   */
  replyMicros: (number | null)[];
}
/**
 * The frames for which a seat's log is not known.
 */
export interface LogGap {
  firstFrame: number;
  /**
   * The limit that has ended the log. Without one, the whole log was left out as private.
   */
  limit: string | null;
}
/**
 * How a match ended.
 */
export interface MatchEnding {
  /**
   * The players, the best first. A match that was called off has none.
   */
  players: RankedPlayer[] | null;
  /**
   * Who has won, or that the match was called off.
   */
  headline: string;
  /**
   * What decided the match, in whole sentences.
   */
  reason: string | null;
}
/**
 * How one player did in a finished match.
 */
export interface RankedPlayer {
  seat: number;
  name: string;
  rank: number;
  score: number;
  /**
   * Why the player left the match early.
   */
  detail: string | null;
  /**
   * The last lines that its program printed, where they may explain that.
   */
  output: string[];
}
/**
 * One state of a match.
 */
export interface Frame {
  /**
   * Each seat's rank.
   */
  ranks: number[];
  /**
   * Each seat's score.
   */
  scores: number[];
  /**
   * The game's scene. Only its painter knows the type.
   */
  scene: unknown;
}
/**
 * How a frame differs from the one before it.
 */
export interface FrameChange {
  ranks?: number[] | null;
  scores?: number[] | null;
  /**
   * The changes to the scene.
   */
  changes: unknown[];
}
/**
 * An exchange as it is sent.
 */
export interface PackedExchange {
  seat: number;
  frame: number;
  /**
   * When the seat was asked, in the game's words, such as `round 5`.
   */
  title: string | null;
  request: string | null;
  /**
   * In a frame without a request, the one that shows what the seat sees through the fog.
   */
  view?: string | null;
  /**
   * Whether the referee is still waiting for the reply.
   */
  isPending?: boolean;
  /**
   * The reply in its plainest spelling, or the start of a refused one.
   */
  reply: string | null;
  /**
   * The reply as it came, if the replay has kept that.
   */
  exactReply?: string | null;
  replyMicros: number | null;
  /**
   * Why the reply was missed or refused.
   */
  problems: string[];
  log: string;
  drawings: Drawing[];
  /**
   * What the game's painter makes the request from, if that was left out.
   */
  packedRequest?: unknown;
  /**
   * The texts that this request adds to those which the chunk's packed requests share.
   */
  newTexts?: string[];
}
/**
 * One `@draw` line. Every part of it that is given is drawn.
 */
export interface Drawing {
  line?: Point[];
  cells?: Point[];
  circle?: Point | null;
  radius?: number | null;
  text?: string | null;
  /**
   * Where the text goes; without it, at the end of what else is drawn.
   */
  at?: Point | null;
  color?: string | null;
}
/**
 * All that the lobby page shows.
 */
export interface LobbyStatus {
  /**
   * A word that changes when the host is started again.
   */
  run: string;
  game: string;
  /**
   * Whether the page is for a room, and not for one user at a prompt.
   */
  isProjector: boolean;
  /**
   * How bots join, once the host is listening.
   */
  invitation: Invitation | null;
  /**
   * Whether the host has played all its matches.
   */
  isClosed: boolean;
  waiting: LobbyWaiting[];
  /**
   * The names of the bots that are in a match.
   */
  playing: string[];
  /**
   * The names of the host's own bots.
   */
  ownBots: string[];
  countdown: LobbyCountdown | null;
  /**
   * The latest reasons why a bot could not join, the newest first.
   */
  problems: LobbyProblem[];
  featured: FeaturedMatch | null;
  /**
   * The latest finished matches, the newest first.
   */
  results: LobbyResult[];
  standings: LobbyStanding[];
}
/**
 * How bots join a host.
 */
export interface Invitation {
  /**
   * The words that come before the address.
   */
  words: string;
  addresses: string[];
  /**
   * Whether no other machine can reach the host.
   */
  isLoopback: boolean;
  /**
   * The commands with which a bot enters a round, if it has to.
   */
  roundEntry: string[];
}
/**
 * A bot that has joined, and has no seat.
 */
export interface LobbyWaiting {
  name: string;
  /**
   * Whether it has paid for the next round of a persistent arena.
   */
  hasPaid: boolean;
}
/**
 * The clock of a persistent arena.
 */
export interface LobbyCountdown {
  isRoundOn: boolean;
  /**
   * The seconds until the round ends, or else until the wait does.
   */
  seconds: number;
  /**
   * The fewest who must have paid for a round to start.
   */
  quorum: number;
}
/**
 * Why a bot could not join.
 */
export interface LobbyProblem {
  from: string;
  /**
   * The bot's name, if it has got so far.
   */
  name: string | null;
  reason: string;
}
/**
 * The match to show next: the round that is on, or else the one that finished last in this run.
 */
export interface FeaturedMatch {
  number: number;
  /**
   * The standings without it, which do not give its end away.
   */
  standingsBefore: LobbyStanding[];
}
/**
 * The columns of a bot's standing that the pages show.
 */
export interface LobbyStanding {
  rank: number;
  name: string;
  wins: number;
  draws: number;
  losses: number;
  /**
   * The share of opponents beaten, a tie counting half.
   */
  percent: number;
  /**
   * The rating, if the bot has one. `low` and `high` bound its 95% interval.
   */
  rating: number | null;
  low: number | null;
  high: number | null;
}
/**
 * How a finished match ended.
 */
export interface LobbyResult {
  number: number;
  ending: MatchEnding;
}
/**
 * What one seat was sent, replied, logged and drew in one frame.
 */
export interface FrameExchange {
  frame: number;
  /**
   * When the seat was asked, in the game's words, such as `round 5`.
   */
  title: string | null;
  request: string | null;
  /**
   * In a frame without a request, the one that shows what the seat sees through the fog.
   */
  view?: string | null;
  /**
   * Whether the referee is still waiting for the reply.
   */
  isPending?: boolean;
  /**
   * The reply in its plainest spelling, or the start of a refused one.
   */
  reply: string | null;
  /**
   * The reply as it came, if the replay has kept that.
   */
  exactReply?: string | null;
  replyMicros: number | null;
  /**
   * Why the reply was missed or refused.
   */
  problems: string[];
  log: string;
  drawings: Drawing[];
}
