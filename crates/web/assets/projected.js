// The viewer inside a host's projector page, at `?projected`. It plays by itself, in a bounded
// time, and tells that page when it starts and ends. projected.css hides what gives it away.

import { find, make, sleep } from "botyard/dom.js";

/** @import { Viewer } from "botyard/viewer.js" */

/** A finished match that would take longer is played faster. */
const LONGEST_SHOW_MILLIS = 40_000;
/** A live match is shown this far behind, which evens out the bursts in which it arrives. */
const LIVE_LAG_MILLIS = 800;
const TICK_MILLIS = 100;

export const isProjected = location.search === "?projected";
document.documentElement.classList.toggle("projected", isProjected);

/**
 * Plays the match to its end, whatever the browser's "reduce motion" says.
 * @param {Viewer} viewer
 */
export async function project({ controls, playback }) {
  const speed = make("option", { value: "1" });
  find("speed").append(speed);
  speed.selected = true;
  // The ending of a long match comes only with the last part of its timeline.
  await playback.waitUntil(() => !playback.hasMore);
  const isLive = playback.ending === null;
  let deadline = performance.now() + LONGEST_SHOW_MILLIS;
  controls.seek(isLive ? playback.lastFrame : 0, { play: true });
  parent.postMessage("playing", location.origin);

  const isEndOnScreen = () => find("board").dataset.frame === `${playback.lastFrame}`;
  while (playback.ending === null || !isEndOnScreen()) {
    const now = performance.now();
    if (playback.ending === null) deadline = now + LIVE_LAG_MILLIS;
    const remaining = playback.duration - playback.timeOf(controls.frame);
    const needed = remaining / Math.max(TICK_MILLIS, deadline - now);
    speed.value = `${playback.ending === null ? needed : Math.max(1, needed)}`;
    // On a slow machine, or in a hidden tab, no speed is enough.
    if (now > deadline + LIVE_LAG_MILLIS) controls.seek(playback.lastFrame);
    else if (!controls.isPlaying) controls.seek(controls.frame, { play: true });
    await sleep(TICK_MILLIS);
  }
  parent.postMessage("ended", location.origin);
}
