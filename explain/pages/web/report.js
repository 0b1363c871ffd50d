import { byId, element, isTyping, markOnly } from "dom";
import { PlayList } from "plays";
import { Replay } from "replay";

const replay = new Replay(byId("replay"));
const plays = new PlayList(byId("plays"), replay);
const rows = [...byId("episodes").children];
const bars = [...byId("threat").querySelectorAll("[data-episode]")];
let current = null;
let chosen = null; // the player whose options are shown

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function open(row) {
  current = row;
  const data = await unpack(row.dataset.replay);
  if (current !== row) return;
  markOnly([...rows, ...bars], "current", (node) => node.dataset.episode === row.dataset.episode);
  byId("episodes").scrollTop += offView(row.getBoundingClientRect(), byId("episodes").getBoundingClientRect());
  chosen = null;
  replay.load(data);
  choose(null);
  plays.show(data.plays);
  byId("heading").textContent = data.heading;
  byId("sentences").replaceChildren(...data.sentences.flatMap((each) => [said("span", each), " "]));
  byId("remarks").replaceChildren(...data.remarks.flatMap((each) => [element("dt", {}, each.label), said("dd", each)]));
}

const offView = (row, list) =>
  row.top < list.top || row.bottom > list.bottom ? row.top - list.top - list.height / 3 : 0;

function said(tag, { text, first, last, players }) {
  const node = element(tag, { class: "said", role: "button", tabindex: 0 }, text);
  node.addEventListener("click", () => {
    choose(null);
    node.classList.add("current");
    replay.pitch.light(players);
    replay.play(first, last);
  });
  node.addEventListener("keydown", (event) => event.key === "Enter" && node.click());
  return node;
}

function nearestOutlook() {
  const away = (outlook) => Math.abs(outlook.frame - replay.frame);
  return replay.data.options.reduce((best, each) => (best && away(best) <= away(each) ? best : each), null);
}

function choose(player) {
  chosen = player;
  markOnly(document.querySelectorAll(".said"), "current", () => false);
  replay.pitch.light(player === null ? [] : [player]);
  byId("legend").hidden = player === null;
  byId("hint").hidden = player !== null;
  if (player === null) return replay.pitch.showOptions(replay.data, null);
  byId("chosen").textContent = replay.pitch.nameOf(player);
  replay.seek(nearestOutlook()?.frame ?? replay.frame);
}

function filter() {
  const [team, outcome, play] = ["team", "outcome", "play"].map((id) => byId(id).value);
  for (const row of rows) {
    const { dataset } = row;
    const fits = [dataset.team === team, dataset.outcome === outcome, JSON.parse(dataset.plays).includes(play)];
    row.hidden = [team, outcome, play].some((wanted, index) => wanted && !fits[index]);
  }
  markOnly(bars, "filtered", (bar) => rows[bar.dataset.episode - 1].hidden);
  byId("count").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} episodes`;
}

function follow() {
  const linked = rows[location.hash.match(/\d+/) - 1];
  const featured = rows.filter((row) => row.matches(".featured"));
  const row = linked ?? featured.find((each) => each.dataset.outcome === "goal") ?? featured[0] ?? rows[0];
  if (row) open(row);
}

function go(row) {
  if (row) location.hash = `episode=${row.dataset.episode}`;
}

replay.addEventListener("player", ({ detail }) => replay.data && choose(detail === chosen ? null : detail));
replay.addEventListener(
  "frame",
  () => chosen !== null && replay.pitch.showOptions(replay.data, nearestOutlook(), chosen),
);
for (const bar of bars) bar.addEventListener("click", () => go(rows[bar.dataset.episode - 1]));
document.querySelector(".filters").addEventListener("change", filter);
document.addEventListener("keydown", (event) => {
  const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape" && replay.data) choose(null);
  if (!way || isTyping(event)) return;
  event.preventDefault();
  const listed = rows.filter((row) => !row.hidden || row === current);
  go(listed[listed.indexOf(current) + way]);
});
addEventListener("hashchange", follow);
filter();
follow();
