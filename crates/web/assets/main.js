// Starts the viewer's page: waits for the match, and connects the page's events to the viewer.

import { find, setText, sleep } from "botyard/dom.js";
import { listenToKeys } from "botyard/keyboard.js";
import { parseLink, parseStep } from "botyard/link.js";
import { showProblem, showWaiting } from "botyard/notice.js";
import { Playback } from "botyard/playback.js";
import { isProjected, project } from "botyard/projected.js";
import { loadHeader } from "botyard/source.js";
import { followTheme } from "botyard/theme.js";
import { copyAddress } from "botyard/toolbar.js";
import { Viewer } from "botyard/viewer.js";

const POLL_MILLIS = 200;

async function waitForHeader() {
  for (;;) {
    const header = await loadHeader();
    if (header) return header;
    showWaiting("Waiting for the match…");
    await sleep(POLL_MILLIS);
  }
}

/** @param {Viewer} viewer */
function copyLink(viewer) {
  viewer.updateAddress();
  copyAddress();
}

/** @param {Viewer} viewer */
function listenToStepField(viewer) {
  const field = find("go-to-step", HTMLInputElement);
  setText(find("go-to-label"), `Go to ${viewer.playback.header.stepName}`);

  function goToTypedStep() {
    const step = parseStep(field.value);
    field.setAttribute("aria-invalid", `${step === null && field.value !== ""}`);
    if (step === null) return;
    field.value = "";
    viewer.goToStep(step);
  }

  field.addEventListener("focus", () => field.select());
  // A phone's number pad has no Enter key.
  field.addEventListener("blur", goToTypedStep);
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") field.value = "";
    if (key === "Enter" || key === "Escape") field.blur();
  });
}

async function start() {
  // There is nothing to redraw until the viewer is made.
  let redraw = () => {};
  const switchTheme = followTheme(() => redraw());
  find("viewer").classList.toggle("embedded", window !== parent);
  const playback = new Playback(await waitForHeader(), () => redraw());
  await playback.update();
  // Asking for the first frame now lets it arrive while the map is laid out.
  const { step, frame } = parseLink(location.href);
  const firstFrame = playback.loadFrame(frame ?? playback.firstFrameOf(step ?? 0));
  const viewer = new Viewer(playback);
  redraw = () => viewer.requestRedraw();

  find("theme").addEventListener("click", switchTheme);
  find("copy-link").addEventListener("click", () => copyLink(viewer));
  find("inspector").addEventListener("change", redraw);
  new ResizeObserver(redraw).observe(find("stage"));
  listenToKeys(viewer);
  listenToStepField(viewer);
  // By the time of the event, the viewer may have written its own position over the address.
  addEventListener("hashchange", (event) => viewer.followLink(event.newURL));
  const opening = isProjected ? project(viewer) : viewer.followLink(location.href);
  // The rest of a long timeline would hold up the first frame.
  const following = firstFrame.then(() => playback.follow());
  await Promise.all([opening, following]);
}

find("reload").addEventListener("click", () => location.reload());
start().catch((/** @type {Error} */ error) => {
  showProblem(`Botyard has stopped showing this match: ${error.message}`);
});
