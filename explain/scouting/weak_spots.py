"""Where a team loses the ball and concedes, what works against it, and what to do about that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import sqrt

import numpy as np

from engine.match import frames_in
from engine.vocabulary import Opening
from explain.prose.phrasebook import in_sentence, phrase, with_article
from explain.scouting.games import Game
from explain.scouting.plays import plays_of
from explain.scouting.records import FINAL_THIRD
from explain.scouting.results import Example, Finding, PlayReport, ZoneRecord, finding
from explain.scouting.style import Possessions, called, examples, possessions
from playbook.discovery.legs import Kind
from playbook.discovery.place_words import WIDE

# In standard errors. Many places are looked at, so under the second it may be chance.
WORTH_TELLING, CLEAR = 1.0, 2.5
FEWEST = 3  # cases
MOST = 2  # of each kind
SOON = frames_in(2)
THIRDS = ("their own third", "midfield", "the final third")


@dataclass(frozen=True)
class WeakSpot:
    strength: float
    finding: Finding
    advice: str


def _standing_out(hits: int, tries: int, other_hits: int, other_tries: int) -> float:
    """By how many standard errors the first rate is the higher."""
    pooled = (hits + other_hits) / max(tries + other_tries, 1)
    if hits < FEWEST or not other_tries or pooled == 1:
        return 0
    return (hits / tries - other_hits / other_tries) / sqrt(
        pooled * (1 - pooled) * (1 / tries + 1 / other_tries)
    )


def weak_spots(games: Sequence[Game]) -> list[WeakSpot]:
    kinds = (_losses(games), _ways_in(games), _situations(games), _plays_against(games))
    chosen = (sorted(kind, key=lambda spot: -spot.strength)[:MOST] for kind in kinds)
    told = sorted((spot for spots in chosen for spot in spots), key=lambda spot: -spot.strength)
    return [
        replace(spot, finding=replace(spot.finding, may_be_chance=bool(spot.strength < CLEAR)))
        for spot in told
        if spot.strength >= WORTH_TELLING
    ]


def _lane(y: float) -> str:
    return "through the middle" if abs(y) <= WIDE else f"on their {'left' if y > 0 else 'right'}"


def _passes_by_zone(games: Sequence[Game]) -> dict[tuple[bool, int, str], list[tuple[bool, Example]]]:
    """Whether each lost the ball, by whether it was the team's own, and its third and lane."""
    passes: dict[tuple[bool, int, str], list[tuple[bool, Example]]] = defaultdict(list)
    for game, own in ((game, own) for game in games for own in (True, False)):
        legs = game.legs(own)
        is_last = np.append(legs.episode[1:] != legs.episode[:-1], True)
        lost = (legs.kind == Kind.ASTRAY) | (is_last & (legs.lost_after <= SOON))
        for row in np.flatnonzero((legs.kind != Kind.SHOT) & np.isfinite(legs.origin)).tolist():
            x, y = legs.origin[row].real, legs.origin[row].imag
            third = int(x > -FINAL_THIRD) + int(x > FINAL_THIRD)
            passes[own, third, _lane(y)].append(
                (bool(lost[row]), game.example(legs.episode[row], legs.time[row]))
            )
    return passes


def _attacks_by_lane(games: Sequence[Game], lane: str) -> Possessions:
    """One that began in the team's third, such as a corner, came by no lane."""
    came = (pair for pair in possessions(games, own=False) if (pair[1].start_x or 0) <= FINAL_THIRD)
    return [pair for pair in came if (y := pair[1].entry_y) is not None and _lane(-y) == lane]


def zone_records(games: Sequence[Game]) -> Iterator[ZoneRecord]:
    passes = _passes_by_zone(games)
    for third, (index, lane) in product(range(len(THIRDS)), enumerate(map(_lane, (2 * WIDE, 0, -2 * WIDE)))):
        ours, theirs = ([is_lost for is_lost, _ in passes[own, third, lane]] for own in (True, False))
        attacks = [] if third else [each.box for _, each in _attacks_by_lane(games, lane)]
        usual = round(sum(theirs) / len(theirs), 3) if theirs else None
        strength = round(_standing_out(sum(ours), len(ours), sum(theirs), len(theirs)), 2)
        yield ZoneRecord(third, index, len(ours), sum(ours), usual, strength, len(attacks), sum(attacks))


def _losses(games: Sequence[Game]) -> Iterator[WeakSpot]:
    """Against how often their opponents lost it in the same part of the pitch."""
    passes = _passes_by_zone(games)
    for _, third, lane in [key for key in passes if key[0] and key[1] < 2]:
        ours, theirs = passes[True, third, lane], passes.get((False, third, lane), [])
        lost, usual = (sum(is_lost for is_lost, _ in each) for each in (ours, theirs))
        strength = _standing_out(lost, len(ours), usual, len(theirs))
        where = f"in {THIRDS[third]} {lane}" if "middle" not in lane else f"in the centre of {THIRDS[third]}"
        text = (
            f"They gave the ball away with {lost} of {len(ours)} passes ({lost / len(ours):.0%}) {where}; "
            f"their opponents, {usual / max(len(theirs), 1):.0%} there."
        )
        told = finding(
            "losses",
            text,
            len(ours),
            (at for is_lost, at in ours if is_lost),
            zone=where,
            rate=lost / len(ours),
        )
        yield WeakSpot(strength, told, f"Press them {where}.")


def _conceding(
    subject: str, these: Possessions, others: Possessions, what: str, advice: str, rest: str = "of the rest"
) -> WeakSpot:
    hits, usual = (sum(each.box for _, each in group) for group in (these, others))
    strength = _standing_out(hits, len(these), usual, len(others))
    text = (
        f"{hits} of {len(these)} attacks {what} reached their box ({hits / max(len(these), 1):.0%}), "
        f"against {usual / max(len(others), 1):.0%} {rest}."
    )
    best = [pair for pair in these if pair[1].shot] or [pair for pair in these if pair[1].box]
    return WeakSpot(
        strength,
        finding(
            subject,
            text,
            len(these),
            examples(best),
            where=what,
            rate=hits / max(len(these), 1),
        ),
        advice,
    )


def _ways_in(games: Sequence[Game]) -> Iterator[WeakSpot]:
    # The middle leads to the box more often against anybody, so one flank is set against the other.
    for lane, other in (("on their left", "on their right"), ("on their right", "on their left")):
        these, others = _attacks_by_lane(games, lane), _attacks_by_lane(games, other)
        advice = f"Attack {lane.replace('on', 'down')}."
        yield _conceding("flank", these, others, f"that came into their third {lane}", advice, other)


def _situations(games: Sequence[Game]) -> Iterator[WeakSpot]:
    """Possessions that begin in the final third are left out: those reach the box against anybody."""
    attacks = [pair for pair in possessions(games, own=False) if (pair[1].start_x or 0) <= FINAL_THIRD]
    for opening in sorted({each.opening for _, each in attacks} - {Opening.OPEN_PLAY}):
        these, others = (
            [pair for pair in attacks if (pair[1].opening == opening) == wanted] for wanted in (True, False)
        )
        if opening == Opening.TURNOVER:
            yield _conceding(
                opening,
                these,
                others,
                "that began with them losing the ball",
                "Break at once when you win the ball.",
            )
        else:
            name = phrase("restart", opening)
            yield _conceding(
                opening,
                these,
                others,
                f"from {with_article(name)} outside their third",
                f"Make the most of your {name}s.",
            )


def _plays_against(games: Sequence[Game]) -> Iterator[WeakSpot]:
    """Those after which the possession came to a shot more often than possessions with any other play do."""
    shots = {(id(game), each.episode) for game, each in possessions(games, own=False) if each.shot}
    plays = {
        name: {(id(g), s.episode): (g, s) for g, s in seen}
        for name, seen in plays_of(games, own=False).items()
        if not seen[0][1].defending
    }
    everything = {key for episodes in plays.values() for key in episodes}
    for name, episodes in plays.items():
        title, hits, rest = (
            in_sentence(next(iter(episodes.values()))[1].title),
            len(shots & episodes.keys()),
            everything - episodes.keys(),
        )
        strength = _standing_out(hits, len(episodes), len(shots & rest), len(rest))
        text = f"The {title} works against them: {hits} of {len(episodes)} attacks with one came to a shot."
        best = (
            game.example(seen.episode, seen.time) for key, (game, seen) in episodes.items() if key in shots
        )
        told = finding("play", text, len(episodes), best, play=name, rate=hits / len(episodes))
        # A play that ends in a shot by its definition shows nothing.
        if hits < len(episodes):
            yield WeakSpot(strength, told, f"Look for the {title}.")


def advise(
    spots: Sequence[WeakSpot],
    plays: Sequence[PlayReport],
    new: Sequence[PlayReport],
    players: Sequence[Finding],
) -> Iterator[Finding]:
    for spot in list({spot.finding.subject: spot for spot in reversed(spots)}.values())[::-1][:3]:
        yield replace(spot.finding, text=spot.advice)
    for group, wording in ((plays, "Be ready for their {}{}."), (new, "Rehearse against this{1}: {0}.")):
        attacking = (play for play in group if not play.defending)
        if best := max(attacking, key=lambda play: play.count * play.success_rate, default=None):
            side = f" on their {best.side}" * (best.side in ("left", "right"))
            yield finding(best.play, wording.format(in_sentence(best.title), side), best.count, best.episodes)
    dangerous = [each for each in players if each.subject in ("maker", "shooter") and not each.thin]
    dangerous.sort(key=lambda each: -float(each.figures["count"]) / each.sample)
    for each in (dangerous or players)[:1]:
        yield replace(each, text=f"Keep the ball away from {called(str(each.figures['player']))}.")
