// The text is the play. The drawing is made from it, and drawing changes it.

import { button, byId, element, option, picture } from "dom";
import { ask, guarded, on, say } from "server";
import { HINTS, onSketch } from "sketching";
import { Watching } from "watching";

const PAUSE = 200; // milliseconds without typing before the text is checked
const text = byId("text");
const watching = new Watching("play-replay", "play-steps");
const [past, undone] = [[], []];
let settled = ""; // the text as the history last saw it
let opened = { file: null, version: null, text: "" };
let [step, tool, timer, round] = [0, "run", 0, 0];

const source = () => ({ text: text.value, file: byId("file").value, play: Math.max(byId("which").selectedIndex, 0) });
const isUnsaved = () => text.value !== opened.text;

function remember() {
  if (text.value === settled) return;
  past.push(settled);
  [settled, undone.length] = [text.value, 0];
}

function travel(from, to) {
  remember();
  if (!from.length) return;
  to.push(settled);
  settled = from.pop();
  show(settled);
  return refresh();
}

function reveal(line) {
  const lineHeight = text.scrollHeight / text.value.split("\n").length;
  text.scrollTop = (line - 1) * lineHeight - text.clientHeight / 3;
}

/** It scrolls to the first line that differs. */
function show(content) {
  const rows = text.value.split("\n");
  text.value = content;
  reveal(content.split("\n").findIndex((row, index) => row !== rows[index]) + 1);
}

async function refresh() {
  remember();
  const [mine, asked] = [++round, source()];
  const checked = await ask("check", { ...asked, step });
  if (mine !== round) return;
  byId("mistakes").replaceChildren(...checked.mistakes.map(mistakeRow));
  byId("drawing").classList.toggle("stale", !checked.picture);
  if (!checked.picture) return showSightings(asked, { summary: "No play to look for yet", sightings: [] });
  byId("drawing").replaceChildren(picture(checked.picture));
  byId("which").replaceChildren(...checked.plays.map((name) => option(name)));
  byId("which").selectedIndex = checked.play;
  byId("which").hidden = checked.plays.length < 2;
  showSteps(checked.steps);
  const found = await ask("sightings", asked);
  if (mine === round) showSightings(asked, found);
  return checked.line;
}

function mistakeRow({ line, column, length, message }) {
  const select = () => {
    const start = text.value.split("\n", line - 1).reduce((sum, row) => sum + row.length + 1, column - 1);
    text.focus();
    text.setSelectionRange(start, start + length);
  };
  return element("li", {}, button(`Line ${line}: ${message}`, select));
}

function showSteps(names) {
  step = Math.min(step, names.length);
  const labels = ["Start", ...names.map((name, index) => `${index + 1}. ${name}`)];
  const choose = (index) =>
    guarded(() => {
      step = index;
      return refresh();
    });
  byId("steps").replaceChildren(
    ...labels.map((label, index) => button(label, choose(index), { "aria-pressed": index === step })),
  );
  showHint();
}

function showHint() {
  byId("tool-hint").textContent = HINTS[tool === "run" && step === 0 ? "start" : tool];
}

function showSightings(asked, { summary, sightings }) {
  byId("seen-count").textContent = summary;
  byId("sightings").replaceChildren(...watching.buttons(asked, sightings));
}

async function edit(change) {
  const before = text.value;
  try {
    const edited = await ask("edit", { ...source(), step, ...change });
    if (text.value !== before) return;
    remember();
    show(edited.text);
    step = edited.step;
    say("");
  } finally {
    await refresh();
  }
}

function begin(file) {
  opened = file;
  [text.value, byId("file").value, byId("which").selectedIndex] = [file.text, file.file ?? "", 0];
  [settled, step, past.length, undone.length] = [text.value, 0, 0, 0];
  opened.text = text.value;
  byId("trial").hidden = byId("watching").hidden = true;
  say("");
  return refresh();
}

const beginNew = (content) => begin({ file: null, version: null, text: content });
const mayLeave = () => !isUnsaved() || confirm("The play has changes that are not saved. Leave them?");

export async function listFiles() {
  const { files } = await ask("files");
  byId("files").replaceChildren(option("", "Open…"), ...files.map((file) => option(file)));
}

async function run(rehearse) {
  say(rehearse ? "Rehearsing…" : "Running it against a learned opponent…");
  const { words, replay } = await ask("simulate", { ...source(), rehearse });
  say("");
  Object.assign(byId("trial"), { textContent: words, hidden: false });
  watching.show(replay);
}

/** A menu that does something, and then shows its title again. */
const menu = (id, work) =>
  on(id, "change", () => {
    const { value } = byId(id);
    byId(id).value = "";
    return value && work(value);
  });

text.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(guarded(refresh), PAUSE);
});
onSketch(byId("drawing"), () => tool, guarded(edit));
on("tools", "click", ({ target }) => {
  tool = target.dataset.tool ?? tool;
  for (const each of byId("tools").children) each.setAttribute("aria-pressed", each.dataset.tool === tool);
  showHint();
});
on("undo", "click", () => travel(past, undone));
on("redo", "click", () => travel(undone, past));
on("which", "change", async () => reveal((await refresh()) ?? 1));
on("file", "change", refresh);
on("new", "click", () => mayLeave() && beginNew(byId("blank").content.textContent));
on("rehearse", "click", () => run(true));
on("simulate", "click", () => run(false));
on("save", "click", async () => {
  const asked = source();
  const saved = await ask("save", { ...asked, version: asked.file === opened.file ? opened.version : null });
  opened = { ...saved, text: asked.text };
  byId("file").value = saved.file;
  say(`Saved ${saved.file}`);
  await listFiles();
});
menu("opening", (opening) => edit({ tool: "opening", opening }));
menu("files", async (file) => mayLeave() && begin(await ask("open", { file })));
menu("from-episode", async (choice) => {
  const [log, episode] = choice.split("/").map(Number);
  if (mayLeave()) await beginNew((await ask("episode_play", { log, episode })).text);
});
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
guarded(() => beginNew(byId("blank").content.textContent))();
