"""Pictures of a team over its games: formation, passing network and weak spots. It attacks to the right."""

from collections import Counter

from engine.league import FOOTBALL, LEAGUES
from explain.pictures.pitch import PitchView, short_name
from explain.scouting.results import THIN, Scouting
from explain.scouting.weak_spots import CLEAR, WORTH_TELLING
from playbook.discovery.place_words import WIDE

LINKS = 18  # the most that are drawn
LANES = (0, 0.5 - WIDE / FOOTBALL.width, 0.5 + WIDE / FOOTBALL.width, 1)


def _view(report: Scouting, title: str, caption: str) -> PitchView:
    return PitchView(LEAGUES[report.league], f"{report.team}: {title}", caption)


def formation_picture(report: Scouting) -> PitchView:
    named = f"{report.formation}. " if report.formation else ""
    view = _view(report, "formation", f"{named}Usual places with the ball, and hollow without it.")
    for each in report.places:
        with_ball, without = (
            view.of_shares(complex(*place)) for place in (each.with_ball, each.without_ball)
        )
        view.line("trail team0", [without, with_ball])
        view.player(0, without, "", "ghost")
    _players(view, report)
    return view


def _players(view: PitchView, report: Scouting) -> None:
    for each in report.places:
        marker = view.player(0, view.of_shares(complex(*each.with_ball)), short_name(each.player))
        if len(each.player) > 3:
            view.text("aside", 29j, each.player.split()[-1][:14], marker)


def network_picture(report: Scouting) -> PitchView:
    view = _view(report, "passing network", "Completed passes between each pair, both ways together.")
    places = {each.player: view.of_shares(complex(*each.with_ball)) for each in report.places}
    pairs: Counter[tuple[str, ...]] = Counter()
    for link in (link for link in report.passing_network if {link.passer, link.receiver} <= places.keys()):
        pairs[tuple(sorted((link.passer, link.receiver)))] += link.passes
    strongest = pairs.most_common(LINKS)
    for pair, passes in reversed(strongest):
        share = passes / strongest[0][1]
        view.line(
            "link",
            [places[each] for each in pair],
            stroke_width=1 + 13 * share,
            stroke_opacity=0.25 + share / 2,
        )
    for pair, passes in strongest[:5]:
        view.text("aside", sum(places[each] for each in pair) / 2 + 4j, str(passes))
    _players(view, report)
    return view


def weak_spot_picture(report: Scouting) -> PitchView:
    view = _view(
        report, "weak spots", "Passes lost from each zone, shaded where it stands out. ← Attacks faced."
    )
    for zone in report.zones:
        corner = view.of_shares(complex(zone.third / 3, LANES[zone.lane]))
        size = view.of_shares(complex(1 / 3, LANES[zone.lane + 1] - LANES[zone.lane]))
        view.box(
            f"cell heat{(zone.standing_out >= WORTH_TELLING) + (zone.standing_out >= CLEAR)}", corner, size
        )
        middle = corner + size / 2
        view.text(
            "figure",
            middle - 14j,
            f"{zone.lost / zone.passes:.0%} lost" if zone.passes >= THIN else "few passes",
        )
        usual = "" if zone.usual_loss is None or zone.passes < THIN else f"; opponents {zone.usual_loss:.0%}"
        view.text("detail", middle + 12j, f"{zone.lost} of {zone.passes}{usual}")
        if zone.attacks:
            view.text("detail", middle + 38j, f"← {zone.reached_box} of {zone.attacks} reached the box")
    return view
