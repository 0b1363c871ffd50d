// A pitch with its controls. It sends `frame` when the time changes, and `player` when one is clicked.

import { isTyping, picture } from "dom";
import { Pitch } from "pitch";

const RATE = 10;

function formatClock(seconds) {
  const tenths = Math.round(Math.abs(seconds) * 10);
  const rest = ((tenths % 600) / 10).toFixed(1).padStart(4, "0");
  return `${seconds < 0 ? "-" : ""}${Math.floor(tenths / 600)}:${rest}`;
}

export class Replay extends EventTarget {
  frame = 0;
  #until = null;
  #request = 0;

  constructor(root) {
    super();
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    this.part("play").addEventListener("click", () => this.toggle());
    this.part("back").addEventListener("click", () => this.step(-1));
    this.part("forward").addEventListener("click", () => this.step(1));
    this.part("scrub").addEventListener("input", (event) => this.seek(Number(event.target.value)));
    this.part("stage").addEventListener("click", (event) => {
      const player = event.target.closest("[data-player]")?.dataset.player;
      this.dispatchEvent(new CustomEvent("player", { detail: player === undefined ? null : Number(player) }));
    });
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  get last() {
    return this.data.times.length - 1;
  }

  /** The data may bring a stage of its own. */
  load(data) {
    if (data.stage) this.part("stage").replaceChildren(picture(data.stage));
    this.pitch = new Pitch(this.part("picture"));
    this.data = data;
    this.part("scrub").max = this.last;
    this.seek(0);
  }

  seek(frame) {
    this.pause();
    this.#show(frame);
  }

  step(frames) {
    this.seek(Math.round(this.frame) + frames);
  }

  play(from = this.frame >= this.last ? 0 : this.frame, until = this.last) {
    this.seek(from);
    this.#until = Math.min(until, this.last);
    this.part("play").textContent = "Pause";
    const tick = (before) => (now) => {
      const frame = this.frame + ((now - (before ?? now)) / 1000) * RATE * this.part("speed").value;
      if (frame >= this.#until) return this.seek(this.#until);
      this.#show(frame);
      this.#request = requestAnimationFrame(tick(now));
    };
    this.#request = requestAnimationFrame(tick(null));
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.#until = null;
    this.part("play").textContent = "Play";
  }

  toggle() {
    if (this.#until !== null) this.seek(Math.round(this.frame));
    else if (this.data) this.play();
  }

  #show(frame) {
    if (!this.data) return;
    this.frame = Math.min(Math.max(frame, 0), this.last);
    this.pitch.show(this.data, this.frame);
    this.part("scrub").value = Math.round(this.frame);
    this.part("clock").value = formatClock(this.data.times[Math.round(this.frame)]);
    this.dispatchEvent(new Event("frame"));
  }

  #press(event) {
    if (!this.root.checkVisibility() || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const speeds = this.part("speed");
    const hurry = (by) => {
      speeds.selectedIndex = Math.min(Math.max(speeds.selectedIndex + by, 0), speeds.length - 1);
    };
    const stride = event.shiftKey ? RATE : 1;
    const action = {
      " ": event.target.matches("button, summary") ? null : () => this.toggle(),
      ArrowLeft: () => this.step(-stride),
      ArrowRight: () => this.step(stride),
      Home: () => this.seek(0),
      End: () => this.seek(Number.POSITIVE_INFINITY),
      "+": () => hurry(1),
      "=": () => hurry(1),
      "-": () => hurry(-1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
