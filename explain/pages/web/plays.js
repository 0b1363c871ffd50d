// The plays of a replay. The one that is open has its roles on the pitch and its steps to click.

import { button, element, markOnly } from "dom";

const RUN_UP = 5; // frames

export class PlayList {
  constructor(root, replay) {
    this.root = root;
    this.replay = replay;
    replay.addEventListener("frame", () => {
      const now = Math.round(replay.frame);
      markOnly(root.querySelectorAll("button"), "now", ({ dataset }) => dataset.first <= now && now <= dataset.last);
    });
  }

  show(plays) {
    const cards = plays.map((play) => this.#card(play));
    const cast = () => this.replay.pitch.cast(plays[cards.findIndex((card) => card.open)]?.roles ?? {});
    for (const card of cards) card.addEventListener("toggle", cast);
    this.root.replaceChildren(...cards);
    if (cards.length) cards[0].open = true;
    cast();
  }

  #card({ title, team, note, roles, steps }) {
    const cast = Object.entries(roles).map(([role, player]) => `${role}: ${this.replay.pitch.nameOf(player)}`);
    const buttons = steps.map(({ name, first, last, clauses }, index) =>
      button(`${index + 1}. ${name}`, () => this.replay.play(first - RUN_UP, last), {
        title: clauses.join("\n"),
        "data-first": first,
        "data-last": last,
      }),
    );
    return element(
      "details",
      { class: `sighting team${team}`, name: this.root.id },
      element("summary", {}, title, element("span", { class: "quiet" }, note)),
      element("p", {}, cast.join(" · ")),
      element("div", { class: "chips" }, ...buttons),
    );
  }
}
