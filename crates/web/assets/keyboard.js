// The viewer's keys. viewer.html lists them for the user.

import { ZOOM_STEP } from "botyard/board.js";
import { find } from "botyard/dom.js";

/** @import { Viewer } from "botyard/viewer.js" */

const PAN_PIXELS = 80;
const TAKES_SPACE = "a, button, select, summary, [type=checkbox]";

/** Whether the focus was last moved with a pointer. Space then plays, and presses no control. */
let isFocusFromPointer = false;

/**
 * What a key does, if anything.
 * @param {Viewer} viewer
 * @param {string} key in lower case
 * @param {boolean} hasShift
 * @returns {(() => void) | undefined}
 */
function actionOf(viewer, key, hasShift) {
  const { controls } = viewer;
  const { camera, tooltip } = viewer.board;
  if (/^[1-9]$/.test(key)) return () => viewer.chooseSeat(Number(key) - 1);
  /** @type {Record<string, () => void>} */
  const actions = {
    0: () => viewer.chooseSeat(null),
    " ": () => controls.togglePlaying(),
    arrowleft: () => (hasShift ? viewer.stepChosenSeat(-1) : controls.step(-1)),
    arrowright: () => (hasShift ? viewer.stepChosenSeat(1) : controls.step(1)),
    home: () => controls.seek(0),
    end: () => controls.seekEnd(),
    p: () => controls.seekMark(-1),
    n: () => controls.seekMark(1),
    g: () => find("go-to-step").focus(),
    "[": () => controls.changeSpeed(-1),
    "]": () => controls.changeSpeed(1),
    "+": () => camera.zoomBy(ZOOM_STEP),
    "=": () => camera.zoomBy(ZOOM_STEP),
    "-": () => camera.zoomBy(1 / ZOOM_STEP),
    f: () => camera.fit(),
    w: () => camera.pan(0, PAN_PIXELS),
    a: () => camera.pan(PAN_PIXELS, 0),
    s: () => camera.pan(0, -PAN_PIXELS),
    d: () => camera.pan(-PAN_PIXELS, 0),
    i: () => tooltip.pinNext(),
    "?": () => find("keys").togglePopover(),
  };
  return actions[key];
}

/**
 * Whether the browser or a focused control has its own use for a key press.
 * @param {KeyboardEvent} event
 */
function isTaken({ key, target, metaKey, ctrlKey, altKey }) {
  // Ctrl with Alt is AltGr, with which some keyboards type brackets.
  const isShortcut = metaKey || ctrlKey !== altKey;
  if (isShortcut || !(target instanceof Element)) return isShortcut;
  const pressesControl = key === " " && !isFocusFromPointer && target.matches(TAKES_SPACE);
  return pressesControl || target.id === "go-to-step";
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 */
function handleKey(viewer, event) {
  const key = event.key.toLowerCase();
  if (key === "tab") isFocusFromPointer = false;
  if (key === "escape") viewer.board.tooltip.unpin();
  const action = actionOf(viewer, key, event.shiftKey);
  if (!action || isTaken(event)) return;
  event.preventDefault();
  // A control that kept the focus would be pressed when the key is let go.
  if (isFocusFromPointer && event.target instanceof HTMLElement) event.target.blur();
  action();
}

/** @param {Viewer} viewer */
export function listenToKeys(viewer) {
  addEventListener("keydown", (event) => handleKey(viewer, event));
  addEventListener("pointerdown", () => (isFocusFromPointer = true), { capture: true });
}
