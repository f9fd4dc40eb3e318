// Puts the parts of the viewer together, and paints them when something has changed.

import { Board } from "botyard/board.js";
import { addCharts } from "botyard/charts.js";
import { PlaybackControls } from "botyard/controls.js";
import { find, isChecked, setText } from "botyard/dom.js";
import { paintDrawing } from "botyard/drawings.js";
import { showEnding } from "botyard/ending.js";
import { showGuide } from "botyard/guide.js";
import { Inspector } from "botyard/inspector.js";
import { formatLink, frameOfStep, linkedFrame, parseLink } from "botyard/link.js";
import { showWaiting, whyNotShown } from "botyard/notice.js";
import makePainter from "botyard/painter/main.js";
import { Scoreboard } from "botyard/scoreboard.js";
import { showSubtitle } from "botyard/toolbar.js";

/**
 * @import { FrameExchange } from "botyard/messages.js"
 * @import { Moment } from "botyard/painter.js"
 * @import { Playback } from "botyard/playback.js"
 */

/** After a longer gap between two paintings, as in a hidden tab, the match does not jump ahead. */
const MAX_ADVANCE_MILLIS = 250;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MILLIS = 200;

const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The viewer of one match. */
export class Viewer {
  /** @type {number | null} the seat whose view, drawings and log are shown */
  #chosenSeat = null;
  #isRedrawRequested = false;
  /** @type {number | null} when the viewer was last painted, if it was playing then */
  #paintedAt = null;
  #isAddressDue = false;
  /** @type {number | null} it lags behind the controls' frame until that has arrived */
  #shownFrame = null;
  #painter;
  #scoreboard;
  #inspector;
  #charts;

  /** @param {Playback} playback */
  constructor(playback) {
    const redraw = () => this.requestRedraw();
    this.playback = playback;
    this.#painter = makePainter(playback.header.staticScene);
    this.board = new Board(this.#painter, redraw);
    this.controls = new PlaybackControls(playback, redraw);
    this.#scoreboard = new Scoreboard(playback.names.length, this.#painter, (seat) => {
      this.chooseSeat(seat === this.#chosenSeat ? null : seat);
    });
    this.#inspector = new Inspector(playback, this.#painter);
    showGuide(playback.header, this.#painter);
    this.#charts = addCharts(playback, (frame) => this.controls.seek(frame));
  }

  /** @param {number | null} seat */
  chooseSeat(seat) {
    const exists = seat !== null && seat < this.playback.names.length;
    this.#chosenSeat = exists ? seat : null;
    this.requestRedraw();
  }

  /**
   * Steps to the chosen seat's next or previous exchange. With none chosen, it steps one frame.
   * @param {1 | -1} direction
   */
  async stepChosenSeat(direction) {
    const { controls, playback } = this;
    const seat = this.#chosenSeat;
    if (controls.isLeaving) return;
    if (seat === null) controls.step(direction);
    else controls.seek(await playback.nextExchangeFrame(seat, controls.frame, direction));
  }

  /** @param {number} step */
  async goToStep(step) {
    await this.controls.seekWhenFound(frameOfStep(this.playback, step, this.#chosenSeat));
  }

  /**
   * Goes where an address says. If it names no position, the match plays from the start.
   * @param {string} url
   */
  async followLink(url) {
    const link = parseLink(url);
    this.chooseSeat(link.seat);
    if (link.step === null && link.frame === null && link.fault === null) {
      this.controls.seek(0, { play: !prefersReducedMotion });
    } else {
      const search = linkedFrame(this.playback, { ...link, seat: this.#chosenSeat });
      await this.controls.seekWhenFound(search);
    }
  }

  /** Makes the page's address say what is on screen. */
  updateAddress() {
    const frame = this.#shownFrame;
    if (frame === null) return;
    const link = formatLink({ step: this.playback.stepOf(frame), frame, seat: this.#chosenSeat });
    history.replaceState(null, "", link);
  }

  requestRedraw() {
    if (this.#isRedrawRequested) return;
    this.#isRedrawRequested = true;
    requestAnimationFrame((now) => this.#redraw(now));
  }

  /** @param {number} now */
  #redraw(now) {
    const { controls } = this;
    this.#isRedrawRequested = false;
    if (controls.isPlaying) {
      const elapsed = now - (this.#paintedAt ?? now);
      controls.advance(Math.min(MAX_ADVANCE_MILLIS, elapsed), (frame) => !!this.#partsOf(frame));
    }
    this.#paintedAt = controls.isPlaying ? now : null;
    // A long match's marks and charts would hold up its first frame, so they follow it.
    const hadFrame = this.#shownFrame !== null;
    if (hadFrame) {
      controls.show();
      for (const chart of this.#charts) chart.show(controls.frame, this.#chosenSeat);
    }
    this.#showFrame(controls.frame);
    const isFirstFrame = !hadFrame && this.#shownFrame !== null;
    if (controls.isPlaying || isFirstFrame) this.requestRedraw();
  }

  /**
   * All that it takes to show a frame, if it has arrived. If not, it is fetched.
   * @param {number} number
   */
  #partsOf(number) {
    const { playback } = this;
    const seat = this.#chosenSeat;
    const frame = playback.frame(number);
    const next = playback.frame(Math.min(number + 1, playback.lastFrame));
    const exchanges = seat === null ? [] : playback.exchanges(seat, number);
    return frame && next && exchanges ? { frame, next, exchanges } : null;
  }

  /**
   * Shows a frame. Until all of it has arrived, the last one stays on screen under its own number.
   * @param {number} number
   */
  #showFrame(number) {
    const { playback } = this;
    const seat = this.#chosenSeat;
    if (this.controls.isSearching) {
      showWaiting("Waiting for that moment…");
      return;
    }
    const parts = this.#partsOf(number);
    if (!parts) {
      showWaiting(whyNotShown(playback.titleOf(number), playback.leftOutOf(number, seat)));
      return;
    }
    showWaiting(null);
    this.#shownFrame = number;
    const { frame, next, exchanges } = parts;
    const moment = this.#momentOf(number, frame.scene, next.scene, exchanges);
    this.#paintBoard(number, moment, exchanges);
    this.#scoreboard.show(frame, playback.names, seat);
    if (seat === null) this.#inspector.hide();
    else this.#inspector.show(seat, number, moment, exchanges[0]);
    showEnding(playback.isEnd(number) ? playback.ending : null);
    showSubtitle(playback.names, playback.header.seed);
    setText(find("caption"), this.#painter.caption(moment));
    setText(find("position"), this.controls.position);
    find("board").dataset.frame = `${number}`;
    if (!this.controls.isPlaying) this.#updateAddressSoon();
  }

  /**
   * @param {number} frame
   * @param {unknown} scene
   * @param {unknown} next the scene after it, or the same if there is none
   * @param {FrameExchange[]} exchanges the chosen seat's, the latest first
   * @returns {Moment<unknown>}
   */
  #momentOf(frame, scene, next, exchanges) {
    const { playback } = this;
    const seat = this.#chosenSeat;
    const current = exchanges[0]?.frame === frame ? exchanges[0] : null;
    const request = current?.view ?? current?.request ?? null;
    return {
      scene,
      next,
      blend: prefersReducedMotion ? 0 : this.controls.blend,
      past: (frames) => playback.frame(frame - frames)?.scene,
      title: playback.titleOf(frame),
      hasNext: frame < playback.lastFrame,
      framesLeft: playback.ending ? playback.lastFrame - frame : Infinity,
      names: playback.names,
      seatView: seat !== null && isChecked("show-fog") ? { seat, request, exchanges } : null,
    };
  }

  /**
   * @param {number} frame
   * @param {Moment<unknown>} moment
   * @param {FrameExchange[]} exchanges
   */
  #paintBoard(frame, moment, exchanges) {
    const seat = this.#chosenSeat;
    this.board.paint(moment, (pen) => {
      if (seat === null || !isChecked("show-drawings")) return;
      for (const drawing of this.#currentDrawings(frame, exchanges)) {
        paintDrawing(pen, this.#painter, seat, drawing);
      }
    });
  }

  /**
   * What the chosen bot drew last, unless that is too many steps ago.
   * @param {number} frame
   * @param {FrameExchange[]} exchanges
   */
  #currentDrawings(frame, exchanges) {
    const latest = exchanges.find((exchange) => exchange.drawings.length > 0);
    if (!latest) return [];
    const age = this.playback.stepOf(frame) - this.playback.stepOf(latest.frame);
    return age <= this.#painter.maxDrawingAge ? latest.drawings : [];
  }

  #updateAddressSoon() {
    // A live match is painted so often that a timer that started over would never be due.
    if (this.#isAddressDue) return;
    this.#isAddressDue = true;
    setTimeout(() => {
      this.#isAddressDue = false;
      if (!this.controls.isPlaying && !this.controls.isSearching) this.updateAddress();
    }, ADDRESS_DELAY_MILLIS);
  }
}
