// Moves the markers of a pitch that Python drew. Every place, word and rating comes ready made.

import { shape } from "dom";

const TRAIL_PIECES = 4;
const PIECE = 6; // frames

/** Between two frames, unless one of them is unseen. */
function placeAt(track, frame) {
  const at = 2 * Math.floor(frame);
  if (track?.[at] == null) return null;
  const share = track[at + 2] == null ? 0 : frame % 1;
  return [at, at + 1].map((index) => track[index] + share * ((track[index + 2] ?? 0) - track[index]));
}

function trail(track, frame, className) {
  return Array.from({ length: TRAIL_PIECES }, (_, age) => {
    const frames = Array.from({ length: PIECE + 1 }, (_, step) => Math.max(frame - age * PIECE - step, 0));
    const places = frames.map((each) => placeAt(track, each));
    const d = places.map((place, index) => (place ? `${places[index - 1] ? "L" : "M"}${place}` : "")).join("");
    return shape("path", { class: `trail ${className}`, d, opacity: 1 - age / TRAIL_PIECES });
  });
}

export class Pitch {
  constructor(svg) {
    this.svg = svg;
    this.markers = [...svg.querySelectorAll("[data-player]")];
    this.ball = svg.querySelector(".ball");
  }

  nameOf(player) {
    return this.markers[player].dataset.name;
  }

  show(data, frame) {
    const now = Math.round(frame);
    const words = new Map(
      data.intentions.filter(([, first, last]) => first <= now && now <= last).map(([who, , , word]) => [who, word]),
    );
    const trails = trail(data.ball, frame, "of-ball");
    this.markers.forEach((marker, player) => {
      if (!this.#move(marker, placeAt(data.players[player], frame))) return;
      marker.querySelector(".intention").textContent = words.get(player)?.replaceAll("_", " ") ?? "";
      trails.push(...trail(data.players[player], frame, `team${marker.dataset.team}`));
    });
    this.#move(this.ball, placeAt(data.ball, frame));
    this.svg.querySelector(".trails").replaceChildren(...trails);
  }

  #move(marker, place) {
    marker.classList.toggle("unseen", !place);
    if (place) marker.setAttribute("transform", `translate(${place})`);
    return place;
  }

  light(players) {
    this.svg.classList.toggle("focused", players.length > 0);
    for (const [player, marker] of this.markers.entries()) marker.classList.toggle("lit", players.includes(player));
  }

  /** `roles` gives each role's player. */
  cast(roles) {
    for (const marker of this.markers) marker.querySelector(".part").textContent = "";
    for (const [role, player] of Object.entries(roles)) this.markers[player].querySelector(".part").textContent = role;
  }

  /** One player's likely movements and everybody's regions, or nothing without an outlook. */
  showOptions(data, outlook, player) {
    const from = outlook && placeAt(data.players[player], outlook.frame);
    const movements = (from ? (outlook.moves[player] ?? []) : []).map(([x, y, radius, share, grade, label]) =>
      shape(
        "g",
        { class: `movement grade${grade}` },
        shape("circle", { class: "spread", cx: x, cy: y, r: radius, "fill-opacity": 0.12 + share / 200 }),
        shape("path", { class: "way", d: `M${from}L${x},${y}`, "stroke-width": 1.5 + share / 10 }),
        shape("text", { class: "aside", x, y: y + 4 }, label ? `${label}%` : ""),
      ),
    );
    this.svg.querySelector(".movements").replaceChildren(...movements);
    this.svg.querySelector(".regions").replaceChildren(...(outlook ? this.#regions(data, outlook, player) : []));
  }

  #regions({ cells: [columns, rows] }, { regions }, chosen) {
    const [wide, high] = [this.svg.dataset.length / columns, this.svg.dataset.width / rows];
    const outlines = new Map();
    for (let index = 0, cell = 0; index < regions.length; cell += regions[index + 1], index += 2) {
      const [player, length] = [regions[index], regions[index + 1] * wide];
      const box = `M${(cell % columns) * wide},${Math.floor(cell / columns) * high}h${length}v${high}h${-length}z`;
      outlines.set(player, (outlines.get(player) ?? "") + box);
    }
    return [...outlines].map(([player, d]) => {
      const shade = player === chosen ? "chosen" : `shade${player % 3}`;
      return shape("path", { class: `region team${this.markers[player].dataset.team} ${shade}`, d });
    });
  }
}
