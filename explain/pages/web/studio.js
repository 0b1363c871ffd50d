import { byId } from "dom";
import { listFiles } from "editor";
import { openFirst } from "labels";
import { listCandidates } from "review";
import { guarded, say } from "server";

const tabs = [...document.querySelectorAll("[role=tab]")];
const ON_OPENING = { draw: listFiles, review: listCandidates, label: openFirst };

function open(tab) {
  for (const each of tabs) {
    each.setAttribute("aria-selected", each === tab);
    byId(each.getAttribute("aria-controls")).hidden = each !== tab;
  }
  say("");
  guarded(ON_OPENING[tab.getAttribute("aria-controls")])();
}

for (const tab of tabs) tab.addEventListener("click", () => open(tab));
open(tabs[0]);
