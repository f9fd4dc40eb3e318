// Starts the viewer's page: waits for the match, and connects the page's events to the viewer.

import { find, setText, sleep } from "botyard/dom.js";
import { handleKey } from "botyard/keyboard.js";
import { Playback } from "botyard/playback.js";
import { isProjected, project } from "botyard/projected.js";
import { loadHeader } from "botyard/source.js";
import { followTheme } from "botyard/theme.js";
import { Viewer } from "botyard/viewer.js";

const POLL_MILLIS = 200;

async function waitForHeader() {
  for (;;) {
    const header = await loadHeader();
    if (header) return header;
    setText(find("notice"), "Waiting for the match…");
    await sleep(POLL_MILLIS);
  }
}

/** @param {Viewer} viewer */
function copyLink(viewer) {
  viewer.updateAddress();
  // If the browser refuses, the link is still in the address bar.
  navigator.clipboard?.writeText(location.href).catch(() => {});
}

async function start() {
  // There is nothing to redraw until the viewer is made.
  let redraw = () => {};
  const switchTheme = followTheme(() => redraw());
  find("viewer").classList.toggle("embedded", window !== parent);
  const playback = new Playback(await waitForHeader(), () => redraw());
  await playback.update();
  const viewer = new Viewer(playback);
  redraw = () => viewer.requestRedraw();

  setText(find("game"), playback.header.game);
  find("notice").hidden = true;
  find("theme").addEventListener("click", switchTheme);
  find("copy-link").addEventListener("click", () => copyLink(viewer));
  find("inspector").addEventListener("change", redraw);
  new ResizeObserver(redraw).observe(find("stage"));
  addEventListener("keydown", (event) => handleKey(viewer, event));
  // By the time of the event, the viewer may have written its own position over the address.
  addEventListener("hashchange", (event) => viewer.followLink(event.newURL));
  const opening = isProjected ? project(viewer) : viewer.followLink(location.href);
  await Promise.all([opening, playback.follow()]);
}

start().catch((/** @type {Error} */ error) => {
  find("notice").hidden = false;
  setText(find("notice"), `Botyard has stopped showing this match: ${error.message}`);
});
