"""A draft as a `.play` file that a person might have written. It names no side, as plays are mirrored."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from engine.episodes import Episode
from engine.league import FOOTBALL
from engine.match import RATE, attack_sign
from engine.vocabulary import ActionKind, Opening
from grammar.naming import quoted, slug
from playbook.board import Board
from playbook.discovery.drafting import ONE_OFF_ROOM, Box, Draft, Kick
from playbook.discovery.legs import Kind
from playbook.discovery.mining import WON_WITHIN
from playbook.discovery.place_words import (
    AT,
    MOVES,
    POSITIONS,
    SHORT,
    area_name,
    in_area,
    in_box,
    landing,
    part_of,
    run_of,
    way_of,
)

ORDINALS = ("", "second_", "third_", "fourth_")
NUMBERS = ("no", "one", "two", "three", "four", "five", "six")
SOMEBODY = "a team-mate"
RESTARTS = {Opening.KICK_OFF: "kick-off", Opening.THROW_IN: "throw-in", Opening.KEEPER_BALL: "keeper's ball"}
FIXED_SPOT = (Opening.KICK_OFF, Opening.GOAL_KICK, Opening.PENALTY, Opening.KEEPER_BALL)


@dataclass(frozen=True)
class Writer:
    draft: Draft

    @cached_property
    def _names(self) -> tuple[dict[int, str], list[str]]:
        """Of the roles on the ball, after where each first has it; and of those off it."""
        used: Counter[str] = Counter()

        def fresh(name: str) -> str:
            used[name] += 1
            return (
                f"{ORDINALS[used[name] - 1]}{name}" if used[name] <= len(ORDINALS) else f"{name}_{used[name]}"
            )

        def position(box: Box) -> str:
            third, wide = part_of(box.centre)
            return POSITIONS[third][wide]

        roles: dict[int, str] = {}
        for kick in self.draft.kicks:
            for role, box, by_part in (
                (kick.player, kick.origin, "passer"),
                (kick.to, kick.target or kick.origin, "receiver"),
            ):
                if role is not None and role not in roles:
                    is_taker = self.draft.opening and not roles
                    roles[role] = fresh(
                        by_part if self.draft.is_trap else "taker" if is_taker else position(box)
                    )
        return roles, [fresh("runner" if extra.end else position(extra.start)) for extra in self.draft.extras]

    def _who(self, role: int | None) -> str:
        return SOMEBODY if role is None else self._names[0][role]

    @property
    def _restart(self) -> str:
        opening = self.draft.opening
        return RESTARTS.get(opening, opening.replace("_", " ")) if opening else ""

    @property
    def _where(self) -> str:
        """Of a restart that can be anywhere."""
        place = self.draft.kicks[0].origin.centre
        is_fixed = self.draft.opening in (*FIXED_SPOT, Opening.CORNER)
        return "" if is_fixed else f" {AT[part_of(place)[0]][part_of(place)[1]]}"

    @property
    def title(self) -> str:
        draft, first = self.draft, self.draft.kicks[0]
        if draft.is_trap:
            return f"Trap {in_area(landing(first))}"
        if first.target is None:
            return f"{'Defensive line' if draft.defending else 'Line'}-up for a {self._restart}{self._where}"
        third, wide = part_of(first.origin.centre)
        ways = [way for way, before in zip(self._ways, ["", *self._ways], strict=False) if way != before]
        ways = ways if len(ways) <= 3 else [ways[0], *ways[-2:]]
        steps = " and ".join(filter(None, [", ".join(ways[:-1]), ways[-1]]))
        if draft.opening:
            link = "with" if ways[0] == "a shot" else "played"
            return f"{self._restart.capitalize()}{self._where}{',' * bool(self._where)} {link} {steps}"
        move = MOVES[third][wide].capitalize()
        if len(ways) == 1 and len(draft.kicks) > 1:
            count = NUMBERS[len(draft.kicks)]
            passes = f"{steps} passes" if steps in ("short", "long", "forward") else f"passes {steps}"
            steps = f"{count} {passes}"
        return f"{move}, {steps}{', with a runner' * any(extra.end for extra in draft.extras)}"

    @cached_property
    def _ways(self) -> list[str]:
        return [way_of(kick) for kick in self.draft.kicks]

    @property
    def about(self) -> str:
        draft, first = self.draft, self.draft.kicks[0]
        start, last = area_name(first.origin.centre), draft.kicks[-1]
        if draft.is_trap:
            return f"A pass from {start} to {area_name(landing(first))} is allowed, and won at once."
        origin = f"a {self._restart}{self._where}" if draft.opening else start
        x = first.origin.centre.real
        if part_of(first.origin.centre)[0] == 1 and abs(x) > SHORT / 2:
            origin += " in the opponents' half" if x > 0 else " in its own half"
        if first.target is None:
            areas = Counter(in_area(extra.start.centre) for extra in draft.extras)
            places = ", ".join(f"{NUMBERS[count]} {area}" for area, count in areas.items())
            return f"At {origin}{' against' * draft.defending}, players take up set places: {places}."
        ways = [way for way, kick in zip(self._ways, draft.kicks, strict=True) if kick.kind is not Kind.SHOT]
        repeats = ((way, len(list(same))) for way, same in groupby(ways))
        ways = [
            way if n == 1 else f"{way} twice" if n == 2 else f"{way} {NUMBERS[n]} times" for way, n in repeats
        ]
        middle = f"the ball goes {', then '.join(ways)}" if ways else "there is no pass"
        is_placed = last.kind is Kind.PASS and not in_box(landing(last))
        ending = (
            ", and a shot follows"
            if last.kind is Kind.SHOT
            else f", and ends {in_area(landing(last))}" * is_placed
        )
        runs = (
            f", while a team-mate {run_of(extra.start, extra.end)}" for extra in draft.extras if extra.end
        )
        return f"From {origin}, {middle}{ending}{next(runs, '')}."

    @property
    def say(self) -> str | None:
        """Only where every player on the ball has a role."""
        kicks = [kick for kick in self.draft.kicks if kick.kind is Kind.PASS]
        if self.draft.is_trap:
            return "{winner} pounced on the pass to {receiver}" if kicks[0].to is not None else None
        is_chain = all(a.to == b.player for a, b in pairwise(kicks))
        if (
            not kicks
            or len(kicks) > 3
            or not is_chain
            or any(None in (kick.player, kick.to) for kick in kicks)
        ):
            return None
        first, *rest = (f"{way_of(kick)} to {{{self._who(kick.to)}}}" for kick in kicks)
        parts = [
            f"{{{self._who(kicks[0].player)}}} played it {first}",
            *(f"who went {way}" for way in rest[:1]),
        ]
        return ", ".join([*parts, *(f"and it went on {way}" for way in rest[1:])])

    def text(self, name: str) -> str:
        return f"play {name} {quoted(self.title)}:\n" + "".join(f"    {line}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        draft, (roles, extras) = self.draft, self._names
        yield f"about {quoted(self.about)}"
        on_ball = ["winner"] * draft.is_trap if draft.defending else roles.values()
        yield f"roles {', '.join([*on_ball, *extras])}"
        yield from [f"opponents {', '.join(roles.values())}"] * draft.defending
        yield f"when {'their ' * draft.defending}{draft.opening or Opening.OPEN_PLAY}"
        starts = [f"    {role} is in {extra.start}" for role, extra in zip(extras, draft.extras, strict=True)]
        yield from ["picture:", *starts] if starts else []
        used: Counter[str] = Counter()
        for kick in draft.kicks:
            name = "bait" if draft.is_trap else slug(way_of(kick).removeprefix("a "))
            used[name] += 1
            timing = "" if kick.within is None else f" within {kick.within:g} s"
            yield f"step {name}{f'_{used[name]}' * (used[name] > 1)}{timing}:"
            yield from (f"    {clause}" for clause in self._clauses(kick))
        ends = zip(extras, draft.extras, strict=True)
        yield from (f"    {role} is in {extra.end} at the end" for role, extra in ends if extra.end)
        yield from [
            f"step win within {WON_WITHIN / RATE + 0.5:g} s:",
            "    winner wins the ball",
        ] * draft.is_trap
        yield from [f"say {quoted(self.say)}"] if self.say else []

    def _clauses(self, kick: Kick) -> Iterator[str]:
        player, to = self._who(kick.player), self._who(kick.to)
        yield {Kind.PASS: f"{player} passes to {to}", Kind.SHOT: f"{player} shoots"}.get(
            kick.kind, f"{player} kicks the ball"
        )
        is_known = kick is self.draft.kicks[0] and self.draft.opening in FIXED_SPOT
        if kick.tells_origin and not is_known and kick.origin.centre == kick.origin.centre:
            yield f"{'the ball' if kick.player is None else player} is in {kick.origin}"
        if kick.kind is not Kind.SHOT and kick.target and kick.target.centre == kick.target.centre:
            yield f"{'the ball' if kick.to is None else to} is in {kick.target} at the end"


def touch_play(board: Board, episode: Episode) -> str:
    """For an episode in which nobody passed or shot: where the ball was, and who had it if anybody did."""
    frame = episode.own_holds[0].first if episode.own_holds else episode.start
    x, y = attack_sign(episode.team) * board.match.ball[frame] / (board.league.length, board.league.width)
    place = complex(np.nan_to_num(x) * FOOTBALL.length, np.nan_to_num(y) * FOOTBALL.width)
    dribbles = any(action.start == frame for action in episode.own(ActionKind.DRIBBLE))
    title, action = ("Run", "carrier dribbles") if dribbles else ("Touch", "carrier touches the ball")
    lines = (
        ["roles carrier", "step have:", f"    {action}"]
        if episode.own_holds
        else ["step have:", "    we have the ball"]
    )
    lines.append(f"    the ball is in {Box(place, ONE_OFF_ROOM)}")
    return f"play new {quoted(f'{title} {in_area(place)}')}:\n" + "".join(f"    {line}\n" for line in lines)
