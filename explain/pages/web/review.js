// The plays that `discover` stored, to accept, rename or reject.

import { byId, element, picture } from "dom";
import { ask, guarded, on, say } from "server";
import { Watching } from "watching";

const watching = new Watching("review-replay", "review-steps");

export async function listCandidates() {
  const { candidates } = await ask("candidates");
  const none = element("p", { class: "quiet" }, "No play waits for review. Discovery needs several games of a team.");
  byId("candidates").replaceChildren(...(candidates.length ? candidates.map(card) : [none]));
}

function card({ play, title, about, file, text, diagram, summary, sightings }) {
  const node = byId("candidate").content.firstElementChild.cloneNode(true);
  const part = (selector) => node.querySelector(selector);
  part("h3").textContent = title;
  part(".about").textContent = about;
  part(".where").textContent = summary;
  part(".name").value = play;
  if (diagram) part(".diagram").append(picture(diagram));
  part(".chips").append(...watching.buttons({ text, file }, sightings));
  for (const verdict of ["accept", "reject", "rename"]) {
    const decide = async () => {
      say((await ask("review", { verdict, play, name: part(".name").value })).words);
      await listCandidates();
    };
    part(`.${verdict}`).addEventListener("click", guarded(decide));
  }
  return node;
}

on("discover", "click", async () => {
  say("Looking for plays…");
  say((await ask("discover", { team: byId("scouted").value })).words);
  await listCandidates();
});
