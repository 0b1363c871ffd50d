// A replay that shows sightings and simulated runs.

import { button, byId } from "dom";
import { PlayList } from "plays";
import { Replay } from "replay";
import { ask, guarded } from "server";

const RUN_UP = 15; // frames

export class Watching {
  constructor(replayId, stepsId) {
    this.replay = new Replay(byId(replayId));
    this.plays = new PlayList(byId(stepsId), this.replay);
  }

  show(data) {
    this.replay.root.parentElement.hidden = false;
    this.replay.load(data);
    this.plays.show(data.plays);
    this.replay.root.scrollIntoView({ block: "nearest", behavior: "smooth" });
    this.replay.play((data.plays[0]?.steps[0].first ?? 0) - RUN_UP);
  }

  /** A button for each sighting of the play that `source` names. */
  buttons(source, sightings) {
    return sightings.map(({ label, log, index }) =>
      button(
        label,
        guarded(async () => this.show(await ask("sighting", { ...source, log, index }))),
      ),
    );
  }
}
