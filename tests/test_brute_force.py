"""The matcher against a search that tries every cast at every time, and shares none of its code."""

import random
from functools import cache
from itertools import permutations, product
from math import dist, exp, sqrt

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from timelines import load_text

import playscribe
from engine.actions import Action
from engine.episodes import Episode
from engine.league import FOOTBALL
from engine.match import Match, Player, Spell
from engine.timeline import Timeline
from engine.vocabulary import INTENTION_WORDS, ActionKind, Opening, Outcome
from playbook import thinning
from playbook.board import Board
from playbook.matcher import find_plays

FRAMES, OURS, THEIRS = 22, range(6), range(6, 8)
RUN = INTENTION_WORDS.index("run_deep")


def random_timeline(seed):
    """Players wander in a small area, so most clauses are close calls. A pass is (start, end, from, to)."""
    chance = np.random.default_rng(seed)
    positions = chance.normal(0, 3, (8, 2)) + chance.normal(0, 0.6, (FRAMES, 8, 2)).cumsum(axis=0)
    passes, frame, holder = [], int(chance.integers(3)), 0
    while frame < FRAMES - 3:
        receiver = int(chance.choice([player for player in OURS[:4] if player != holder]))
        passes.append((frame, frame + 2, holder, receiver))
        frame, holder = frame + 2 + int(chance.integers(4)), receiver
    actions = tuple(Action(ActionKind.PASS, a, 0, start, end, True, b) for start, end, a, b in passes)
    spell = Spell(0, FRAMES - 1, Opening.OPEN_PLAY, 0, Outcome.LOG_END)
    players = tuple(Player(int(index in THEIRS), str(index)) for index in range(8))
    clock, positions = np.arange(FRAMES), positions.astype(np.float32)
    match = Match(
        FOOTBALL, ("A", "B"), players, clock / 10, clock * 0, positions, positions[:, 0], (spell,), (0, 0)
    )
    intentions = np.zeros((FRAMES, 8, len(INTENTION_WORDS)), np.float32)
    intentions[..., RUN] = chance.integers(101, size=(FRAMES, 8)) * chance.random(8) // 1 / 100
    episode = Episode(1, 0, 0, FRAMES - 1, spell.opening, spell.stoppage, (), actions, spell, None)
    return Timeline(match, (episode,), intentions, intentions.argmax(axis=2)), passes


STATES = {
    "left": "{} is in y 0%..53%",
    "deep": "{} is in x 48%..100%",
    "run": "{} tries to run_deep",
    "free": "no opponent is within 2 m of {}",
    "near": "{} is within 7 m of {}",
    "behind": "{} is not ahead of {}",
}


def random_play(seed):
    """Stages of alternative steps, each a dict. At most two steps are of states alone."""
    chance = random.Random(seed)
    ours = list("abcde"[: chance.randint(2, 5)])
    everyone = [*ours, "o"] if len(ours) < 4 else ours
    stages, stateless = [], 0

    def step(name, index):
        nonlocal stateless
        is_pass = stateless >= 2 - (len(ours) > 3) or chance.random() < 0.55
        stateless += not is_pass
        kinds = chance.choices(list(STATES), k=chance.randint(1 - is_pass, 2))
        states = [
            (
                k,
                *chance.sample(
                    everyone if "{} " in STATES[k][3:] or k == "near" else ours, STATES[k].count("{}")
                ),
            )
            for k in kinds
        ]
        if len(ours) == 5 and chance.random() < 0.5:
            states = [(chance.choice(["left", "deep", "run"]), role) for role in ours]
        link = (
            chance.choice(["", "", "during", "after"])
            if index > 1 or (index and chance.random() < 0.3)
            else ""
        )
        within = chance.choice([None, 0.3, 0.8] if link != "during" else [0.2]) if index else None
        return {
            "name": name,
            "pass": is_pass and tuple(chance.sample(ours, 2)),
            "states": states,
            "within": within,
            "link": link,
        }

    for index in range(chance.randint(1, 3)):
        steps = [step(f"s{index}", index)]
        if index and chance.random() < 0.25 and steps[0]["within"] and not steps[0]["link"]:
            steps.append(step(f"t{index}", index) | {"within": 0.8, "link": ""})
        stages.append(steps)
    return stages


def roles_of(steps):
    return sorted(
        {
            role
            for step in steps
            for clause in (("", *(step["pass"] or ())), *step["states"])
            for role in clause[1:]
        }
    )


def written(stages):
    roles = roles_of([step for steps in stages for step in steps])
    lines = [
        "play test:",
        f"  roles {', '.join(role for role in roles if role != 'o')}",
        *["  opponents o"] * ("o" in roles),
    ]
    for steps in stages:
        for number, step in enumerate(steps):
            timing = f" {step['link']} s0" * bool(step["link"]) + f" within {step['within']} s" * bool(
                step["within"]
            )
            lines.append(f"  {'or ' * bool(number)}step {step['name']}{timing}:")
            lines += ["    {} passes to {}".format(*step["pass"])] if step["pass"] else []
            lines += [f"    {STATES[kind].format(*who)}" for kind, *who in step["states"]]
    return "\n".join(lines)


def soft(margin, softness):
    return round(100 / (1 + exp(max(min(-margin / softness, 50), -50))))


def brute_force(timeline, passes, stages):
    """The best score for each first pass and cast on the ball; under None, that of the ways with no pass."""
    places = timeline.match.positions.tolist()

    @cache
    def state(kind, start, end, mirror, player, other=None):
        x, y = places[start][player]
        return {
            "left": lambda: soft(0.53 - (0.5 - mirror * y / 68), 0.004),
            "deep": lambda: soft(0.5 + x / 105 - 0.48, 0.004),
            "run": lambda: round(
                100
                * timeline.intentions[
                    max(start - 10, 0) if end > start else start : end + 1, player, RUN
                ].max()
            ),
            "free": lambda: soft(min(dist((x, y), places[start][each]) for each in THEIRS) - 2, 0.1),
            "near": lambda: soft(7 - dist((x, y), places[start][other]), 0.35),
            "behind": lambda: soft(places[start][other][0] - x, 0.42),
        }[kind]()

    def timings(steps, cast, mirror, placed=(), credits=()):
        if len(placed) == len(steps):
            yield placed, credits
            return
        step = steps[len(placed)]
        moments = [(f, f) for f in range(0, FRAMES, 1 if placed else 2)]
        if step["pass"]:
            moments = [
                (s, e)
                for s, e, *pair in passes
                if pair == [cast[role] for role in step["pass"]] and (s, e) not in placed
            ]
        for start, end in moments:
            earned = [100] * bool(step["pass"])
            earned += [
                state(kind, start, end, mirror, *(cast[role] for role in who))
                for kind, *who in step["states"]
            ]
            before = [span for span, each in zip(placed, steps, strict=False) if each["link"] != "during"]
            gap = start - max(span[1] for span in (before[:1] if step["link"] else before)) if placed else 0
            if step["link"] == "during":
                gap = max(gap, placed[0][0] - end, 0)
            if step["within"]:
                earned.append(soft(step["within"] - gap / 10, max(0.05 * step["within"], 0.02)))
            if gap >= 0 and min(earned) >= 25:
                yield from timings(steps, cast, mirror, (*placed, (start, end)), (*credits, *earned))

    best = {}
    for steps in product(*stages):
        roles, passing = roles_of(steps), [step for step in steps if step["pass"]]
        ours = [role for role in roles if role != "o"]
        for players, opponent, mirror in product(
            permutations(OURS, len(ours)), THEIRS[: 1 + ("o" in roles)], (1, -1)
        ):
            cast = dict(zip(ours, players, strict=True)) | {"o": opponent}
            for placed, credits in timings(steps, cast, mirror):
                on_ball = tuple(dict.fromkeys(cast[role] for step in passing for role in step["pass"]))
                key = (placed[steps.index(passing[0])][0], on_ball) if passing else None
                best[key] = max(best.get(key, 0), sqrt(min(credits) * sum(credits) / len(credits)) / 100)
    return best


@settings(max_examples=80)
@example(game=106, script=106)  # five loose roles, which are assigned at once
@example(game=907, script=907)
@given(game=st.integers(0, 10**6), script=st.integers(0, 10**6))
def test_the_matcher_finds_what_trying_everything_finds(game, script):
    (timeline, passes), stages = random_timeline(game), random_play(script)
    try:
        plays = load_text(written(stages)).plays
    except playscribe.PlayscribeError as refusal:
        assume("can never hold" not in str(refusal))
        raise
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(thinning, "FEW", 0)  # a small case is pruned as a large one is
        sightings = [each for each in find_plays(Board(timeline), plays) if not each.broke_at]
    steps = {step["name"]: step for steps in stages for step in steps}
    found = {}
    for sighting in sightings:
        passing = [step for step in sighting.steps if step.events]
        on_ball = tuple(
            dict.fromkeys(sighting.roles[role] for s in passing for role in steps[s.name]["pass"])
        )
        key = (passing[0].start, on_ball) if passing else None
        found[key] = max(found.get(key, 0), sighting.score)
    expected = {key: score for key, score in brute_force(timeline, passes, stages).items() if score >= 0.5}
    assert found == pytest.approx(expected, abs=0.003)
