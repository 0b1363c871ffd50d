"""The scouting report as a page."""

from engine.league import LEAGUES
from explain.pages.assembly import render
from explain.pictures import teams
from explain.pictures.canvas import Canvas
from explain.pictures.diagrams import diagram_picture
from explain.scouting.results import PlayReport, Scouting
from explain.terminal import many
from grammar.plays import Play, Playbook
from perception.model import Model
from playbook.drawing.diagram import draw_play
from playbook.loading import plays_in


def scouting_page(report: Scouting, model: Model, playbook: Playbook) -> str:
    league = LEAGUES[report.league]
    plays = {play.name: play for play in playbook.plays}

    def card(seen: PlayReport, play: Play) -> tuple[PlayReport, Play, Canvas]:
        return (
            seen,
            play,
            diagram_picture(
                draw_play(play, league, model.style_in(league)), league, play.title, seen.players
            ),
        )

    known = [card(seen, plays[seen.play]) for seen in report.plays]
    return render(
        "scouting",
        report=report,
        games=many(report.games, "game"),
        formation=teams.formation_picture(report),
        network=teams.network_picture(report),
        weak_spots=teams.weak_spot_picture(report),
        groups={
            "In no playbook": [card(seen, plays_in([seen.text])[0]) for seen in report.new_plays],
            "With the ball": [each for each in known if not each[0].defending],
            "Without the ball": [each for each in known if each[0].defending],
        },
    )
