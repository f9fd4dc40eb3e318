// Puts the viewer together, and keeps the keyboard and the address in step with it.

import { Board } from "botyard/board.js";
import { Charts } from "botyard/charts.js";
import { find, followTheme, setText, sleep } from "botyard/dom.js";
import { paintDrawings } from "botyard/drawings.js";
import { showEnding } from "botyard/ending.js";
import { Film } from "botyard/film.js";
import { showInspector } from "botyard/inspector.js";
import makePainter from "botyard/painter/main.js";
import { Scoreboard } from "botyard/scoreboard.js";
import { loadHeader } from "botyard/source.js";
import { Transport } from "botyard/transport.js";

const PAN_PIXELS = 80;
const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const isChecked = (/** @type {string} */ id) => find(id, HTMLInputElement).checked;

let redraw = () => {};
const onChange = () => redraw();

class Viewer {
  /** @type {number | null} */
  seat = null;
  #isDue = false;
  /** @type {number | null} */
  #paintedAt = null;

  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    this.painter = makePainter(film.opening.staticScene);
    this.board = new Board(this.painter, onChange);
    this.transport = new Transport(film, onChange);
    this.scoreboard = new Scoreboard(film, this.painter, (seat) =>
      this.choose(seat === this.seat ? null : seat),
    );
    this.charts = new Charts(film, (frame) => this.transport.seek(frame));
  }

  /** @param {number | null} seat */
  choose(seat) {
    this.seat = seat !== null && this.film.names[seat] !== undefined ? seat : null;
    redraw();
  }

  schedule() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame((now) => {
      this.#isDue = false;
      if (this.transport.isPlaying) this.transport.advance(Math.min(250, now - (this.#paintedAt ?? now)));
      this.#paintedAt = this.transport.isPlaying ? now : null;
      this.#show();
      if (this.transport.isPlaying) this.schedule();
    });
  }

  #show() {
    const { film, painter, seat, transport } = this;
    const { frame } = transport;
    const [shown, next] = [film.frame(frame), film.frame(frame + 1)];
    const exchanges = seat === null ? [] : film.exchanges(seat, frame);
    transport.show();
    this.charts.show(frame, seat);
    if (!shown || !exchanges) return;
    const request = exchanges[0]?.frame === frame ? exchanges[0].request : null;
    const moment = {
      scene: shown.scene,
      next: (next ?? shown).scene,
      blend: next && !isCalm ? transport.blend : 0,
      past: (/** @type {number} */ frames) => film.frame(frame - frames)?.scene,
      names: film.names,
      sight: seat !== null && isChecked("show-fog") ? { seat, request, exchanges } : null,
    };
    const drawn = exchanges.find(
      (it) => it.drawings.length && film.stepOf(frame) - film.stepOf(it.frame) <= painter.lingers,
    );
    this.board.paint(moment, (pen) => {
      if (seat !== null && drawn && isChecked("show-drawings"))
        paintDrawings(pen, painter, seat, drawn.drawings);
    });
    this.scoreboard.show(shown, seat);
    showInspector(film, frame, seat, exchanges[0], (it) => painter.retell(it, shown.scene, film.names));
    showEnding(frame === film.last ? film.ending : null);
    setText(find("caption"), painter.caption(shown.scene, film.names));
    setText(find("subtitle"), `${film.names.slice(0, 8).join(" · ")} — seed ${film.opening.seed}`);
    find("board").dataset.frame = `${frame}`;
    if (!transport.isPlaying) this.#remember();
  }

  get link() {
    const { frame } = this.transport;
    return `#step=${this.film.stepOf(frame)}&frame=${frame}${this.seat === null ? "" : `&seat=${this.seat}`}`;
  }

  #timer = 0;

  /** Browsers limit how often the address may change. */
  #remember() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.transport.isPlaying || history.replaceState(null, "", this.link),
      200,
    );
  }

  /**
   * Goes where the address says, as soon as the match has got that far.
   * @param {string} address
   */
  async followLink(address) {
    const [{ film }, link] = [this, new URLSearchParams(new URL(address).hash.slice(1))];
    const [step, frame, seat] = ["step", "frame", "seat"].map((key) =>
      /^\d+$/.test(link.get(key) ?? "") ? Number(link.get(key)) : null,
    );
    this.choose(seat);
    if (step === null && frame === null) return this.transport.seek(0, !isCalm);
    while (!film.ending && (film.last < (frame ?? 0) || film.stepOf(film.last) < (step ?? 0)))
      await sleep(20);
    // A step that was changed by hand wins over the frame beside it.
    const fits = frame !== null && frame <= film.last && (step === null || film.stepOf(frame) === step);
    this.transport.seek(fits ? frame : step === null ? film.last : film.firstFrameOf(step));
  }

  /**
   * @param {1 | -1} way
   * @param {boolean} isOwn
   */
  async #step(way, isOwn) {
    if (isOwn && this.seat !== null)
      this.transport.seek(await this.film.nextExchange(this.seat, this.transport.frame, way));
    else this.transport.step(way);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { board, transport } = this;
    /** @type {Record<string, () => unknown>} */
    const keys = {
      " ": () => transport.toggle(),
      arrowleft: () => this.#step(-1, event.shiftKey),
      arrowright: () => this.#step(1, event.shiftKey),
      home: () => transport.seek(0),
      end: () => transport.seek(this.film.last),
      p: () => transport.toMark(-1),
      n: () => transport.toMark(1),
      "[": () => transport.changeSpeed(-1),
      "]": () => transport.changeSpeed(1),
      "+": () => board.zoomBy(1.5),
      "=": () => board.zoomBy(1.5),
      "-": () => board.zoomBy(1 / 1.5),
      f: () => board.fit(),
      w: () => board.pan(0, PAN_PIXELS),
      a: () => board.pan(PAN_PIXELS, 0),
      s: () => board.pan(0, -PAN_PIXELS),
      d: () => board.pan(-PAN_PIXELS, 0),
      i: () => board.pinNext(),
      "?": () => find("keys").togglePopover(),
    };
    const key = event.key.toLowerCase();
    const act = /^\d$/.test(key) ? () => this.choose(key === "0" ? null : Number(key) - 1) : keys[key];
    const isTheControls =
      key === " " &&
      event.target instanceof Element &&
      event.target.matches(":is(button, select, summary, [type=checkbox]):focus-visible");
    if (key === "escape") board.unpin();
    if (!act || isTheControls || event.metaKey || event.ctrlKey !== event.altKey) return;
    event.preventDefault();
    act();
  }
}

async function start() {
  const [switchTheme, notice] = [followTheme(onChange), find("notice")];
  find("viewer").classList.toggle("embedded", window !== parent);
  let opening;
  while (!(opening = await loadHeader())) {
    setText(notice, "Waiting for the match…");
    await sleep(200);
  }
  const film = new Film(opening, onChange);
  await film.catchUp();
  const viewer = new Viewer(film);
  redraw = () => viewer.schedule();
  setText(find("game"), opening.game);
  notice.hidden = true;
  find("theme").addEventListener("click", switchTheme);
  find("copy-link").addEventListener("click", () => {
    history.replaceState(null, "", viewer.link);
    navigator.clipboard?.writeText(location.href).catch(() => {});
  });
  find("inspector").addEventListener("change", redraw);
  new ResizeObserver(redraw).observe(find("stage"));
  addEventListener("keydown", (event) => viewer.press(event));
  // By the time of the event, the viewer may have written its own position over the address.
  addEventListener("hashchange", (event) => viewer.followLink(event.newURL));
  await Promise.all([viewer.followLink(location.href), film.follow()]);
}

start().catch((/** @type {Error} */ error) => {
  find("notice").hidden = false;
  setText(find("notice"), `Botyard has stopped showing this match: ${error.message}`);
});
