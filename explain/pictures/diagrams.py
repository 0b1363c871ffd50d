"""A play as a coach's diagram: solid arrows for the ball, dashed ones for runs, and the steps numbered."""

from collections.abc import Mapping

from engine.league import League
from explain.pictures.pitch import PLAYER, PitchView, short_name
from grammar.clauses import Role
from playbook.drawing.diagram import Diagram, Panel


def diagram_picture(
    diagram: Diagram,
    league: League,
    title: str,
    wearers: Mapping[str, str] | None = None,
    step: int | None = None,
    captioned: bool = False,
) -> PitchView:
    """`wearers` has each role's player. With a `step`, from 0 for the start, it is laid out for editing."""
    view, panels = PitchView(league, title), [diagram.start, *diagram.steps]
    shown = panels[min(step or 0, len(diagram.steps))]
    for pin in (
        shown.pins
        if step is not None
        else [pin for each in panels for pin in each.pins if not pin.is_small][:2]
    ):
        view.box("zone", view.of_shares(pin.corner), view.of_shares(pin.size), rx=8)
    for side, place in diagram.crowd:
        view.player(side, view.of_shares(place), "", "extra")
    for number, panel in enumerate(diagram.steps, 1):
        _arrows(view, panel, number * (len(diagram.steps) > 1), "faint" * (bool(step) and panel is not shown))
    for role, place in shown.places.items():
        _player(view, role, view.of_shares(place), wearers or {})
    if diagram.ball:
        view.circle("ball", view.of_shares(diagram.ball) - 12 + 9j, 6)
    for run in (move for move in shown.moves if move.kind in ("run", "carry") and move.role.named):
        view.player(run.role.side, view.of_shares(run.end), "", "ghost", data_role=run.role.name)
    if step is None:
        ends = (end for panel in diagram.steps for move in panel.moves for end in (move.start, move.end))
        ends = (end for end in (*ends, diagram.ball) if end)
        view.close_in(
            [
                view.of_shares(place)
                for place in (*ends, *shown.places.values(), *(p for _, p in diagram.crowd))
            ]
            or [0j],
            title * captioned,
        )
    return view


def _arrows(view: PitchView, panel: Panel, number: int, classes: str) -> None:
    for move in panel.moves:
        start, end = view.of_shares(move.start), view.of_shares(move.end)
        line = {"data_line": move.clause.place.line} if move.clause else {}
        arrow = view.arrow(
            f"{move.kind} team{move.role.side} {classes}",
            start,
            end,
            PLAYER * (move.kind != "run") + 2,
            **line,
        )
        if number and move.kind in ("pass", "shot"):
            view.circle("badge", (start + end) / 2, 9, arrow)
            view.text("order", (start + end) / 2 + 4.2j, str(number), arrow)


def _player(view: PitchView, role: Role, at: complex, wearers: Mapping[str, str]) -> None:
    handle = {"data_role": role.name} if role.named else {}
    marker = view.player(role.side, at, short_name(wearers.get(role.name, "")), "", **handle)
    if role.named:
        view.text(
            "aside",
            -(PLAYER + 6) * 1j if role.side else (PLAYER + 15) * 1j,
            role.name.replace("_", " "),
            marker,
        )
