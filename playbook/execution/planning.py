"""Give a script its players, places and times, by least squares over the drafts' shortfalls."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import lap
import numpy as np

from engine.arrays import Bools, Floats, Ints, Places
from engine.simulation.starts import usual_places
from engine.simulation.world import Call
from grammar.clauses import Role
from playbook.execution.drafting import Motion, Setting
from playbook.execution.script import Script, UnexecutableError
from playbook.execution.shortfalls import Appraisal

NUDGE = 0.02  # of a draft's numbers, to find the slopes
DAMPINGS = np.array([1e-4, 1e-3, 1e-2, 0.1, 1, 10])
MOST_STEPS, SETTLED = 30, 0.01
ENOUGH, AMPLE = (
    0.2,
    0.9,
)  # strides by which every clause holds in a sound plan, and in one that ends the search


@dataclass(frozen=True, eq=False)
class Plan:
    """Arrays are by key, and then by player."""

    script: Script
    team: int
    cast: Mapping[Role, int]
    mirrored: bool
    call: Call
    steered: Bools
    holders: Ints
    seconds: Floats
    places: Places
    velocities: Places
    ball: Places
    margin: float  # the least, in strides
    hardest: str | None  # the clause that has it, or None if it is a matter of getting there in time
    room: float  # strides by which the nearest opponent falls short of a pass

    @property
    def is_sound(self) -> bool:
        return self.margin >= ENOUGH


def make_plan(
    script: Script, setting: Setting, rng: np.random.Generator, tries: int, mirrors: bool = True
) -> Plan:
    """The best of so many tries."""
    plans: list[Plan] = []
    first = 1 - 2 * int(rng.integers(2))
    while len(plans) < tries and not (plans and plans[-1].margin >= AMPLE and plans[-1].room > 0):
        plans.append(_attempt(script, setting, rng, first * (-1) ** len(plans) if mirrors else 1))
    return max(plans, key=lambda plan: (plan.is_sound, min(plan.margin, AMPLE) + min(plan.room, 0) / 4))


def _attempt(script: Script, setting: Setting, rng: np.random.Generator, mirror: int) -> Plan:
    """Plan with stand-ins who may start anywhere, give each role to whoever is nearest, and plan again."""
    fixture, keys = setting.fixture, len(script.keys)
    league, count = fixture.league, len(fixture.players)

    def scatter(*shape: int) -> Places:
        return rng.uniform(-1, 1, shape) + 1j * rng.uniform(-1, 1, shape)

    ball = complex(scatter(1)[0] * league.width / 3)
    wishes = ball if setting.places is None else setting.places[setting.holder]
    near = wishes + scatter(len(script.roles)) * league.length / 6
    rough = Appraisal(script, setting, _cast(script, setting, near, ball), mirror, ball, roaming=True)
    draft = rough.pack(np.full(keys, 0.8), ball, scatter(count), scatter(keys, count) * league.stride)
    found = Motion(*(each[0] for each in rough.unpack(_descend(rough, draft)[None])))
    stand_ins = [rough.cast[role] for role in script.roles]
    wanted = found.places[script.acts[0].start, stand_ins]
    final = replace(rough, cast=_cast(script, setting, wanted, found.ball[0]), roaming=False)
    players = [final.cast[role] for role in script.roles]
    offsets, runs = found.strayed.copy(), found.velocities.copy()
    offsets[players] = found.places[0, stand_ins] - _standing(script, setting, found.ball[0])[players]
    runs[:, players] = found.velocities[:, stand_ins]
    draft = _descend(final, final.pack(found.seconds, found.ball[0], offsets, runs))[None]
    margins, texts = final.shortfalls(draft)[1][0], [*(demand.text for demand in script.demands), None]
    unpacked = final.unpack(draft)
    seconds, places, runs, balls, _ = (each[0] for each in unpacked)
    room = min((each.min() for each in final.rooms(unpacked)), default=np.inf)
    who = setting.team, final.cast, mirror < 0, final.call, final.steered, final.holders
    return Plan(
        script, *who, seconds, places, runs, balls, float(margins.min()), texts[margins.argmin()], float(room)
    )


def _standing(script: Script, setting: Setting, ball: complex) -> Places:
    if setting.places is not None:
        return setting.places
    owner = setting.team ^ script.opener.side
    standing: Places = usual_places(setting.fixture.league, setting.styles, np.array([ball]), owner)[0]
    return standing


def _cast(script: Script, setting: Setting, wanted: Places, ball: complex) -> dict[Role, int]:
    """Each role to a different player, as near as can be to where it is wanted.

    Where a side has too few players, those who only stand for "somebody" play more than one part.
    """
    fixture, standing = setting.fixture, _standing(script, setting, ball)
    costs = np.abs(wanted[:, None] - standing) ** 2 / fixture.league.length**2
    for row, role in zip(costs, script.roles, strict=True):
        row += 100 * (fixture.team_of != setting.team ^ role.side) + 5 * (
            fixture.keepers != (role in script.keepers)
        )
        if role == script.opener and setting.holder is not None:
            row[setting.holder] = -50
    cast: dict[Role, int] = {}
    for side in (0, 1):
        rows = [index for index, role in enumerate(script.roles) if role.side == side]
        rows.sort(key=lambda index: not (script.roles[index].named or script.roles[index] == script.opener))
        squad = np.r_[fixture.squads[setting.team ^ side]]
        if (named := sum(script.roles[index].named for index in rows)) > len(squad):
            raise UnexecutableError(
                f"`{script.play.name}` cannot be run: it needs {named} players of one team"
            )
        own = rows[: max(named, len(squad) - 1)]
        chosen = lap.lapjv(costs[np.ix_(own, squad)], extend_cost=True)[1] if own else ()
        cast |= {script.roles[index]: int(squad[column]) for index, column in zip(own, chosen, strict=True)}
    holders = list(dict.fromkeys(key.holder for key in script.keys if key.holder))
    for index, role in ((index, role) for index, role in enumerate(script.roles) if role not in cast):
        at = holders.index(role) if role in holders else 0
        costs[index, [cast[other] for other in holders[max(at - 1, 0) : at + 2] if other in cast]] = np.inf
        cast[role] = int(costs[index].argmin())
    return cast


def _descend(drafting: Appraisal, draft: Floats) -> Floats:
    """Levenberg-Marquardt, with all the slopes and all the dampings each taken in one batch.

    scipy's solvers ask for one draft at a time, and so cannot batch them.
    """
    nudges, last = np.vstack([0 * draft, NUDGE * np.eye(len(draft))]), np.inf
    for _ in range(MOST_STEPS):
        terms = drafting.shortfalls(draft + nudges)[0]
        slopes = (terms[1:] - terms[0]) / NUDGE
        sizes, axes = np.linalg.eigh(slopes @ slopes.T)
        steps = (axes.T @ slopes @ terms[0] / (sizes + DAMPINGS[:, None])) @ axes.T
        costs = np.square(drafting.shortfalls(draft - steps)[0]).sum(axis=1)
        if costs.min() > (1 - SETTLED) * last:
            break
        draft, last = draft - steps[costs.argmin()], costs.min()
    return draft
