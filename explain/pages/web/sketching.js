// Turns gestures on a play's diagram into edits. What they mean for the text is the server's business.

import { shape } from "dom";

const LEAST_DRAG = 6; // units of the pitch

export const HINTS = {
  start: "Drag players to where they start.",
  run: "Drag a player to where they run in this step.",
  kick: "Drag from a player to a team-mate, to the goal, or into space.",
  player: "Click where the new player starts.",
  opponent: "Click where the opponent starts.",
  erase: "Click an arrow to remove its clause.",
};

export function onSketch(root, currentTool, send) {
  let drag = null;
  const svg = () => root.firstElementChild;
  const pointOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg().getScreenCTM().inverse());
  const shares = ({ x, y }) => ({ x: x / svg().dataset.length, y: y / svg().dataset.width });

  root.addEventListener("pointerdown", (event) => {
    if (!svg()) return;
    const [tool, from] = [currentTool(), pointOf(event)];
    const marker = event.target.closest("[data-role]");
    const line = event.target.closest("[data-line]")?.dataset.line;
    if (tool === "player" || tool === "opponent") send({ tool, ...shares(from) });
    else if (tool === "erase" && line) send({ tool, line: Number(line) });
    else if (tool !== "erase" && marker) {
      drag = { tool, from, marker, band: svg().appendChild(shape("path", { class: "band" })) };
      root.setPointerCapture(event.pointerId);
    }
  });

  root.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const { x, y } = pointOf(event);
    drag.band.setAttribute("d", `M${drag.from.x},${drag.from.y}L${x},${y}`);
    if (drag.tool === "run") drag.marker.setAttribute("transform", `translate(${x},${y})`);
  });

  const release = (event) => {
    if (!drag) return;
    const { tool, from, marker, band } = drag;
    const end = pointOf(event);
    drag = null;
    band.remove();
    if (event.type === "pointercancel" || Math.hypot(end.x - from.x, end.y - from.y) < LEAST_DRAG) return;
    const { role } = marker.dataset;
    const under = document.elementsFromPoint(event.clientX, event.clientY).map((node) => node.closest("[data-role]"));
    const to = under.map((node) => node?.dataset.role).find((other) => other && other !== role);
    send({ tool, role, to, ...shares(end) });
  };
  root.addEventListener("pointerup", release);
  root.addEventListener("pointercancel", release);
}
