"""How a team plays: its shape, restarts, key players, pressing and ratios."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from engine.league import FOOTBALL, LEAGUES
from engine.situation.formations import When
from engine.vocabulary import Opening
from explain.prose.phrasebook import in_sentence, phrase, with_article
from explain.scouting.games import Game
from explain.scouting.plays import by_play
from explain.scouting.records import Possession
from explain.scouting.results import Example, Finding, Link, UsualPlace, finding
from explain.terminal import many
from playbook.discovery.legs import AT_KICK, KICKERS, OPENINGS, OTHERS, Kind

SHORT, LONG = 10.0, 25.0  # metres on a full-size pitch
FEW_GAMES = 3
Possessions = list[tuple[Game, Possession]]


def possessions(games: Sequence[Game], own: bool = True) -> Possessions:
    return [(game, each) for game in games for each in game.possessions(own)]


def examples(chosen: Possessions) -> Iterator[Example]:
    return (game.example(each.episode, each.time) for game, each in chosen)


def usual_formation(games: Sequence[Game], when: When = When.ALWAYS) -> tuple[str | None, int, int]:
    """With the games that had it, and those in which any could be named."""
    names = Counter(name for game in games if (name := game.record.formations[game.side].get(when)))
    name, count = next(iter(names.most_common(1)), (None, 0))
    return name, count, names.total()


def usual_roles(games: Sequence[Game]) -> dict[str, str]:
    formation, held = usual_formation(games)[0], defaultdict[str, Counter[str]](Counter)
    for game in (game for game in games if game.record.formations[game.side].get(When.ALWAYS) == formation):
        for player, role in game.record.roles[game.side].items():
            held[player][role] += 1
    return {player: roles.most_common(1)[0][0] for player, roles in held.items()}


def usual_places(games: Sequence[Game]) -> Iterator[UsualPlace]:
    """Of the players who were seen most, as passes were played, in the games of the usual formation."""
    formation, size = usual_formation(games)[0], LEAGUES[games[0].record.league].team_size
    seen: dict[str, tuple[list[complex], list[complex]]] = defaultdict(lambda: ([], []))
    for game in (game for game in games if game.record.formations[game.side].get(When.ALWAYS) == formation):
        for side, legs in ((KICKERS, game.legs()), (OTHERS, game.legs(own=False))):
            places = (1 - 2 * side) * legs.places[:, AT_KICK, side].ravel()
            for player, place in zip(legs.squads[:, side].ravel().tolist(), places.tolist(), strict=True):
                if player >= 0 and game.record.players[player]:
                    seen[game.record.players[player]][side].append(place)
    ranked = sorted((name for name in seen if all(seen[name])), key=lambda name: -len(seen[name][0]))
    for name in ranked[:size]:
        means = (complex(np.mean(places)) for places in seen[name])
        shares = ((0.5 + each.real / FOOTBALL.length, 0.5 - each.imag / FOOTBALL.width) for each in means)
        yield UsualPlace(name, *((round(x, 3), round(y, 3)) for x, y in shares))


def mean_figure(games: Sequence[Game], name: str) -> tuple[float, int]:
    """And how many samples it has."""
    figures = [figure for game in games if (figure := game.record.figures[game.side].get(name))]
    count = sum(figure[2] for figure in figures)
    return sum(mean * n for mean, _, n in figures) / max(count, 1), count


def shape(games: Sequence[Game]) -> Iterator[Finding]:
    name, count, named = usual_formation(games)
    if name is None:
        return
    changed = [
        f", and {with_article(other)} {words}"
        for when, words in ((When.WITH_BALL, "with the ball"), (When.WITHOUT_BALL, "without the ball"))
        if (other := usual_formation(games, when)[0]) not in (None, name) and other
    ]
    # A shape shows best in a long, settled possession.
    lined_up = (game for game in games if game.record.formations[game.side].get(When.ALWAYS) == name)
    own = filter(None, (possessions([game]) for game in lined_up))
    longest = examples([max(each, key=lambda pair: pair[1].seconds) for each in own])
    text = f"They lined up in {with_article(name)} in {count} of {many(named, 'game')}{''.join(changed)}."
    yield replace(finding("formation", text, named, longest, formation=name), thin=named < FEW_GAMES)
    if roles := ", ".join(
        f"{player} {role.replace('_', ' ')}" for player, role in usual_roles(games).items()
    ):
        yield replace(finding("roles", f"Roles: {roles}.", count, ()), thin=False)


def called(player: str) -> str:
    """A bare number would be lost among the counts."""
    return f"No. {player}" if player.isdigit() else player


def set_pieces(games: Sequence[Game]) -> Iterator[Finding]:
    for opening in (each for each in Opening if each.is_restart):
        taken = [(game, each) for game, each in possessions(games) if each.opening == opening]
        if not taken:
            continue
        takers, targets, ways = Counter[str](), Counter[str](), Counter[str]()
        for game, legs in ((game, game.legs()) for game in games):
            for row in np.flatnonzero(legs.restart == OPENINGS.index(opening)).tolist():
                takers[game.record.players[legs.player[row]]] += 1
                targets[game.record.players[legs.to[row]] if legs.to[row] >= 0 else ""] += 1
                ways[_way(Kind(legs.kind[row]), complex(legs.target[row] - legs.origin[row]))] += 1
        first = {(id(game), each.episode) for game, each in taken}
        plays = by_play(
            (g, s) for g in games for s in g.seen() if (id(g), s.episode) in first and s.is_set_piece
        )
        del ways[""]
        habits = [f"{count} {way}" for way, count in ways.most_common(2)]
        habits += [f"{len(taken) - ways.total()} could not be followed"] * (4 * ways.total() < 3 * len(taken))
        habits += [
            f"{called(who)} {verb} {count}"
            for verb, players in (("took", takers), ("received", targets))
            for who, count in players.most_common(1)
            if who and 3 * count >= len(taken) > 2
        ]
        habits += [
            f"{count} were {with_article(in_sentence(seen[0][1].title))}"
            for seen in list(plays.values())[:1]
            if (count := len({(id(game), each.episode) for game, each in seen})) > 1
        ]
        box, shots = (sum(getattr(each, name) for _, each in taken) for name in ("box", "shot"))
        habits.append(
            f"{box} reached the box and {shots} led to a shot" if box or shots else "none reached the box"
        )
        text = f"{phrase('restart', opening).capitalize()}s ({len(taken)}): {'; '.join(habits)}."
        best = [pair for pair in taken if pair[1].shot] or [pair for pair in taken if pair[1].box] or taken
        yield finding(
            opening,
            text,
            len(taken),
            examples(best),
            count=len(taken),
            reached_box=box,
            shots=shots,
            **{way.replace(" ", "_"): n for way, n in ways.items() if way},
        )


def _way(kind: Kind, moved: complex) -> str:
    if kind is Kind.SHOT or moved != moved:
        return "went at goal" if kind is Kind.SHOT else ""
    if abs(moved) < SHORT or abs(moved) > LONG:
        return "went short" if abs(moved) < SHORT else "went long"
    return (
        "went across"
        if abs(moved.imag) > abs(moved.real)
        else "went forward"
        if moved.real > 0
        else "went back"
    )


def _passes(games: Sequence[Game]) -> Iterator[tuple[str, str, Example, bool]]:
    """Each completed one between known players, and whether it was the last before a shot."""
    for game in games:
        legs, names = game.legs(), game.record.players
        sets_up = np.append((legs.kind[1:] == Kind.SHOT) & legs.follows[1:], False)
        for row in np.flatnonzero(legs.kind == Kind.PASS).tolist():
            if (passer := names[legs.player[row]]) and (receiver := names[legs.to[row]]):
                yield passer, receiver, game.example(legs.episode[row], legs.time[row]), bool(sets_up[row])


def passing_network(games: Sequence[Game]) -> tuple[Link, ...]:
    links = Counter((passer, receiver) for passer, receiver, _, _ in _passes(games))
    return tuple(Link(*pair, count) for pair, count in links.most_common())


def key_players(games: Sequence[Game]) -> list[Finding]:
    """Doing a thing once makes nobody a key player."""
    return [each for each in _leaders(games) if float(each.figures.get("count", each.sample)) > 1]


def _leaders(games: Sequence[Game]) -> Iterator[Finding]:
    passes = list(_passes(games))
    for hub, count in Counter(player for each in passes for player in each[:2]).most_common(1):
        text = f"{called(hub)} is the hub, and gave or got {count} of their {many(len(passes), 'pass')}."
        yield finding(
            "hub", text, len(passes), (each[2] for each in passes if hub in each[:2]), player=hub, count=count
        )
    for (passer, receiver), count in Counter(each[:2] for each in passes).most_common(1):
        text = f"The busiest link is {called(passer)} to {called(receiver)}: {many(count, 'pass')}."
        yield finding(
            "link",
            text,
            count,
            (each[2] for each in passes if each[:2] == (passer, receiver)),
            player=passer,
            to=receiver,
        )
    last = [each for each in passes if each[3]]
    for maker, count in Counter(each[0] for each in last).most_common(1):
        text = f"{called(maker)} played {count} of the {many(len(last), 'pass')} that set up a shot."
        yield finding(
            "maker",
            text,
            len(last),
            (each[2] for each in last if each[0] == maker),
            player=maker,
            count=count,
        )
    shots = [
        (game.record.players[legs.player[row]], game.example(legs.episode[row], legs.time[row]))
        for game, legs in ((game, game.legs()) for game in games)
        for row in np.flatnonzero(legs.kind == Kind.SHOT).tolist()
    ]
    for shooter, count in Counter(player for player, _ in shots if player).most_common(1):
        text = f"{called(shooter)} took {count} of their {many(len(shots), 'shot')}."
        yield finding(
            "shooter",
            text,
            len(shots),
            (at for player, at in shots if player == shooter),
            player=shooter,
            count=count,
        )


def pressing(games: Sequence[Game]) -> Iterator[Finding]:
    won = [
        (game, each)
        for game, each in possessions(games)
        if each.opening == Opening.TURNOVER and each.start_x is not None
    ]
    high = [pair for pair in won if (pair[1].start_x or 0) > 0]
    share, count = mean_figure(games, "pressing")
    if count:
        kicks = sum(int((game.legs(own=False).origin.real < 0).sum()) for game in games)
        text = f"They pressed {share:.0%} of the {kicks} kicks that opponents made in their own half."
        yield finding("pressing", text, kicks, examples(high or possessions(games, own=False)), share=share)
    if won:
        text = (
            f"Of {many(len(won), 'ball')} won in open play, {len(high) or 'none'} came in the opponents' half"
        )
        text += f"; {sum(each.shot for _, each in high)} of those led to a shot." if high else "."
        yield finding(
            "regains",
            text,
            len(won),
            examples([pair for pair in high if pair[1].shot] or high or won),
            high=len(high),
        )
    height, samples = mean_figure(games, "line_height")
    if samples:
        count = len(possessions(games, own=False))
        text = (
            f"Over {many(count, 'attack')}, their back line stood a mean {height:.0f} m from the goal line."
        )
        yield finding("line", text, count, examples(possessions(games, own=False)), metres=height)


def ratios(games: Sequence[Game]) -> Iterator[Finding]:
    for subject, own, whose in (("attack", True, "their"), ("defence", False, "their opponents'")):
        if chosen := possessions(games, own):
            shares = {
                name: fmean(getattr(each, name) for _, each in chosen) for name in ("box", "shot", "goal")
            }
            shares["final_third"] = fmean(each.entry_y is not None for _, each in chosen)
            reached = (
                "{final_third:.0%} got to the final third, {box:.0%} to the box, "
                "{shot:.0%} to a shot and {goal:.1%} to a goal"
            ).format(**shares)
            best = (
                [pair for pair in chosen if pair[1].goal]
                or [pair for pair in chosen if pair[1].shot]
                or chosen
            )
            yield finding(
                subject,
                f"Of {whose} {many(len(chosen), 'possession')}, {reached}.",
                len(chosen),
                examples(best),
                **shares,
            )
