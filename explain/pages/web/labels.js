// Set or correct what a player was trying to do.

import { button, byId, element, option } from "dom";
import { Replay } from "replay";
import { ask, on, say } from "server";

const replay = new Replay(byId("label-replay"));
const field = (name) => byId(`label-${name}`);
let where = null; // the log and the episode
let labels = null;

const now = () => replay.data.times[Math.round(replay.frame)];

function lane(title, className, spans) {
  const { times } = replay.data;
  const buttons = spans
    .filter(([player]) => player === Number(field("player").value))
    .map(([, first, last, word]) => {
      const choose = () => {
        [field("start").value, field("end").value, field("word").value] = [times[first], times[last], word];
        replay.play(first, last);
      };
      const style = `left: ${(100 * first) / times.length}%; width: ${(100 * (last + 1 - first)) / times.length}%`;
      return button(word, choose, { style, title: word });
    });
  return [element("p", { class: "quiet" }, title), element("div", { class: `lane ${className}` }, ...buttons)];
}

function show() {
  if (!where) return;
  replay.pitch.light([Number(field("player").value)]);
  byId("lanes").replaceChildren(
    ...lane("The model's reading", "tagged", replay.data.tags),
    ...lane("Your labels", "own", labels.spans),
  );
  field("file").textContent = `Labels are kept in ${labels.file}`;
}

async function open() {
  where = null;
  byId("lanes").replaceChildren();
  if (!field("episode").value) return;
  const [log, episode] = field("episode").value.split("/").map(Number);
  const data = await ask("labelling", { log, episode });
  if (field("episode").value !== `${log}/${episode}`) return;
  [where, labels] = [{ log, episode }, data.labels];
  replay.load(data);
  field("player").replaceChildren(...data.outfield.map((player) => option(player, replay.pitch.nameOf(player))));
  [field("start").value, field("end").value] = [data.times[0], data.times[0]];
  show();
}

export async function openFirst() {
  if (where) return;
  field("episode").selectedIndex = 1;
  await open();
}

on("label-episode", "change", open);
on("label-player", "change", show);
for (const [id, name] of Object.entries({ "from-here": "start", "to-here": "end" })) {
  on(id, "click", () => {
    if (where) field(name).value = now();
  });
}
replay.addEventListener("player", ({ detail }) => {
  if (!replay.data?.outfield.includes(detail)) return;
  field("player").value = detail;
  show();
});

/** With no word, the stretch is left unlabelled. */
async function save(word) {
  if (!where) return say("Choose an episode whose labels can be read", true);
  const [player, start, end] = ["player", "start", "end"].map((name) => Number(field(name).value));
  try {
    await ask("label", { ...where, player, start, end, word, version: labels.version });
    say(word ? "Saved the label" : "Cleared the stretch");
  } finally {
    labels = (await ask("labelling", where)).labels;
    show();
  }
}

on("unlabel", "click", () => save(null));
on("labelling", "submit", (event) => {
  event.preventDefault();
  return save(field("word").value);
});
