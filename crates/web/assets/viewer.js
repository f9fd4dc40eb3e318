// Puts the parts of the viewer together, and paints them when something has changed.

import { Board } from "botyard/board.js";
import { addCharts } from "botyard/charts.js";
import { PlaybackControls } from "botyard/controls.js";
import { find, isChecked, setText } from "botyard/dom.js";
import { paintDrawing } from "botyard/drawings.js";
import { showEnding } from "botyard/ending.js";
import { hideInspector, showInspector } from "botyard/inspector.js";
import { formatLink, linkedFrame, parseLink } from "botyard/link.js";
import makePainter from "botyard/painter/main.js";
import { Scoreboard } from "botyard/scoreboard.js";

/**
 * @import { FrameExchange } from "botyard/messages.js"
 * @import { Moment } from "botyard/painter.js"
 * @import { Playback } from "botyard/playback.js"
 */

/** After a longer gap between two paintings, as in a hidden tab, the match does not jump ahead. */
const MAX_ADVANCE_MILLIS = 250;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MILLIS = 200;
const MAX_SUBTITLE_NAMES = 8;

const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The viewer of one match. */
export class Viewer {
  /** @type {number | null} the seat whose view, drawings and log are shown */
  #chosenSeat = null;
  #isRedrawRequested = false;
  /** @type {number | null} when the viewer was last painted, if it was playing then */
  #paintedAt = null;
  #addressTimer = 0;
  #painter;
  #scoreboard;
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
    if (seat === null) controls.step(direction);
    else controls.seek(await playback.nextExchangeFrame(seat, controls.frame, direction));
  }

  /**
   * Goes where an address says. If it names no position, the match plays from the start.
   * @param {string} url
   */
  async followLink(url) {
    const link = parseLink(url);
    this.chooseSeat(link.seat);
    if (link.step === null && link.frame === null) {
      this.controls.seek(0, { play: !prefersReducedMotion });
    } else {
      this.controls.seek(await linkedFrame(this.playback, link));
    }
  }

  /** Makes the page's address say what is on screen. */
  updateAddress() {
    const { frame } = this.controls;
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
      controls.advance(Math.min(MAX_ADVANCE_MILLIS, elapsed));
    }
    this.#paintedAt = controls.isPlaying ? now : null;
    controls.show();
    for (const chart of this.#charts) chart.show(controls.frame, this.#chosenSeat);
    this.#showFrame(controls.frame);
    if (controls.isPlaying) this.requestRedraw();
  }

  /**
   * Shows a frame, or leaves the last one on screen if this one has not arrived.
   * @param {number} number
   */
  #showFrame(number) {
    const { playback } = this;
    const { names, header } = playback;
    const seat = this.#chosenSeat;
    const frame = playback.frame(number);
    const exchanges = seat === null ? [] : playback.exchanges(seat, number);
    if (!frame || !exchanges) return;
    const { scene } = frame;
    this.#paintBoard(number, scene, exchanges);
    this.#scoreboard.show(frame, names, seat);
    if (seat === null) {
      hideInspector();
    } else {
      showInspector(names[seat], number, exchanges[0], (message) =>
        this.#painter.formatMessage(message, scene, names),
      );
    }
    showEnding(number === playback.lastFrame ? playback.ending : null);
    setText(find("caption"), this.#painter.caption(scene, names));
    const players = names.slice(0, MAX_SUBTITLE_NAMES).join(" · ");
    setText(find("subtitle"), `${players} — seed ${header.seed}`);
    find("board").dataset.frame = `${number}`;
    if (!this.controls.isPlaying) this.#updateAddressSoon();
  }

  /**
   * @param {number} frame
   * @param {unknown} scene
   * @param {FrameExchange[]} exchanges the chosen seat's, the latest first
   */
  #paintBoard(frame, scene, exchanges) {
    const { playback } = this;
    const seat = this.#chosenSeat;
    const next = playback.frame(frame + 1);
    const request = exchanges[0]?.frame === frame ? exchanges[0].request : null;
    /** @type {Moment<unknown>} */
    const moment = {
      scene,
      next: next ? next.scene : scene,
      blend: next && !prefersReducedMotion ? this.controls.blend : 0,
      past: (frames) => playback.frame(frame - frames)?.scene,
      names: playback.names,
      seatView: seat !== null && isChecked("show-fog") ? { seat, request, exchanges } : null,
    };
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
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => {
      if (!this.controls.isPlaying) this.updateAddress();
    }, ADDRESS_DELAY_MILLIS);
  }
}
