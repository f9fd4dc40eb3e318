// Turns the packed chunks of a match into its frames and its exchanges.

import * as painter from "botyard/painter/main.js";
import { changedScene } from "botyard/scene-changes.js";
import { loadPackedExchanges, loadPackedFrames } from "botyard/source.js";

/**
 * @import * as Messages from "botyard/messages.js"
 * @import { Change } from "botyard/scene-changes.js"
 */

/** @param {number} chunk */
export async function loadFrames(chunk) {
  const packedFrames = await loadPackedFrames(chunk);
  /** @type {Messages.Frame[]} */
  const frames = [];
  for (const packed of packedFrames) {
    if ("changes" in packed) {
      const { ranks, scores, scene } = frames[frames.length - 1];
      frames.push({
        ranks: packed.ranks ?? ranks,
        scores: packed.scores ?? scores,
        scene: changedScene(scene, /** @type {Change[]} */ (packed.changes)),
      });
    } else {
      frames.push(packed);
    }
  }
  return frames;
}

/**
 * A request may be far larger than its packed form, so it is unpacked only when it is read.
 * @param {Messages.FrameExchange} exchange
 * @param {() => string} unpack
 * @returns {Messages.FrameExchange}
 */
function withLazyRequest(exchange, unpack) {
  /** @type {string | undefined} */
  let request;
  return {
    ...exchange,
    get request() {
      request ??= unpack();
      return request;
    },
  };
}

/**
 * @param {Messages.PlaybackHeader} header
 * @param {number} seat
 * @param {number} chunk
 */
export async function loadExchanges({ staticScene, chunkSize }, seat, chunk) {
  const packedExchanges = await loadPackedExchanges(seat, chunk);
  // The frames are loaded second, so that in a live match there is one for every exchange.
  const frames = await loadFrames(chunk);
  const texts = packedExchanges.flatMap((packed) => packed.newTexts ?? []);
  const ofSeat = packedExchanges.filter((packed) => packed.seat === seat);
  return ofSeat.map((packed) => {
    if (packed.packedRequest === undefined) return packed;
    const context = { staticScene, scene: frames[packed.frame % chunkSize].scene, seat, texts };
    return withLazyRequest(packed, () => painter.unpackRequest(packed.packedRequest, context));
  });
}
