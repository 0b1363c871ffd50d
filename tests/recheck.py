"""Check every claim of an explanation against the match's own arrays, with none of the planner's code.

Who touched the ball is checked against the log's flags or the positions. Ratings, intentions and sightings
are checked against the timeline and the matcher's list: the text reports them faithfully, whether or not they
are right.
"""

import re
from itertools import pairwise
from math import dist, hypot

import numpy as np

NUMBERS = [
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
# Words that the text may use only with the claim that backs them.
NEEDS = {
    r"first.time": "first_time|play|near_miss|worked",
    r"\bscored\b|\bconceded\b": r"outcome\.(own_)?goal|shot\.goal|ending\.goal_unseen|tally",
    r"turning point|decisive": r"weight\.decisive",
    r"at (pace|speed|a sprint)": r"pace|run\.(pace|sprint)",
    r"offside": "offence.offside|result.offside|play|doing",
    r"(near|far) post": "post|play",
    r"under pressure from|tight on": r"room\.tight",
    r"\bpress": r"stance\.pressing|doing|play|room|near_miss|worked",
}


class Recheck:
    def __init__(self, timeline, game):
        self.timeline, self.match, self.league, self.game = (
            timeline,
            timeline.match,
            timeline.match.league,
            game,
        )
        self.index = {(self.match.teams[p.team], p.id): n for n, p in enumerate(self.match.players)}

    def false_claims(self):
        told = [(None, sentence) for sentence in self.game.summary_sentences]
        told += [(e, sentence) for e in self.game.episodes for sentence in (*e.sentences, *e.remarks)]
        for episode, sentence in told:
            wrong = [each.claim for each in sentence.evidence if not self.holds(each, episode)]
            if wrong := [*wrong, *self.unbacked(sentence)]:
                yield episode and episode.id, sentence.text, wrong

    def unbacked(self, sentence):
        """Figures, names and telling words that none of the sentence's claims has."""
        text, claims = sentence.text, " ".join(each.claim for each in sentence.evidence)
        yield from (
            words for words, claim in NEEDS.items() if re.search(words, text) and not re.search(claim, claims)
        )
        figures = [value for each in sentence.evidence for value in each.figures.values()]
        players = [
            self.match.players[self.index[who.team, who.player]]
            for e in sentence.evidence
            for who in e.players.values()
        ]
        names = [
            *self.match.teams,
            *(team.removeprefix("1. ") for team in self.match.teams),
            *(p.label for p in players if not p.label.isdigit()),
        ]
        for name in sorted(
            [
                *names,
                *(value for value in figures if isinstance(value, str) and any(map(str.isdigit, value))),
            ],
            key=len,
        )[::-1]:
            text = text.replace(name, "")
        numbers = [value for value in figures if not isinstance(value, str)]
        for minutes, seconds in re.findall(r"(\d+):(\d\d)", text):
            yield from [minutes] * (60 * int(minutes) + int(seconds) not in map(int, numbers))
        for written in re.findall(r"\d+\.\d\d|\d+%?", re.sub(r"\d+:\d\d", "", text)):
            value, slack = (
                (int(written[:-1]) / 100, 0.0055)
                if "%" in written
                else (float(written), 0.0055 if "." in written else 0.501)
            )
            is_backed = any(
                abs(abs(number) - value) <= slack or (value == 1 and 0 <= number < 1) for number in numbers
            )
            yield from [written] * (not is_backed and written not in [player.id for player in players])
        for word in re.findall(
            rf"\b({'|'.join(NUMBERS[2:])}) (?:\w+ ){{0,3}}?(?:passes|players|opponents|seconds|shots)",
            text.lower(),
        ):
            yield from [word] * (
                not any(abs(number - NUMBERS.index(word)) <= 0.501 for number in numbers)
                and "play." not in claims
            )
        for side in re.findall(r"(?:the|our|their|'s) (left|right)\b", text):
            yield from [side] * (side not in figures)

    def holds(self, evidence, episode):
        kind, _, self.form = evidence.claim.partition(".")
        self.team, (self.a, self.b) = self.match.teams.index(evidence.team), evidence.frames
        self.who = {role: self.index[who.team, who.player] for role, who in evidence.players.items()}
        self.says, self.told = evidence.figures, episode
        self.episode = episode and self.timeline.episodes[episode.id - 1]
        return bool(getattr(self, f"is_{kind}")())

    # Measurements, as the claim's team sees the pitch

    def ball(self, frame, team=None):
        return self.match.ball[frame] * (1 - 2 * (self.team if team is None else team))

    def at(self, frame, player):
        return self.match.positions[frame, self.who.get(player, player)] * (1 - 2 * self.team)

    def moved(self):
        return self.ball(self.b) - self.ball(self.a)

    def to_goal(self, frame):
        return dist(self.ball(frame), (self.league.length / 2, 0))

    def outfield(self, team):
        return [n for n, p in enumerate(self.match.players) if p.team == team and not p.keeper]

    def gaps(self, frame, place, team):
        return sorted(gap for n in self.outfield(team) if (gap := dist(self.at(frame, n), place)) >= 0)

    def touches(self, role, frame):
        """By the log's flags where it has them, and otherwise by being at the ball."""
        match, player, around = self.match, self.who[role], slice(max(frame - 5, 0), frame + 6)
        if match.contacts is not None and match.contacts[around, player].any():
            return True
        gaps = np.hypot(*(match.positions[around, player] - match.ball[around]).T)
        logged = any(each.player == player and abs(each.frame - frame) <= 5 for each in match.logged_actions)
        return logged or (gaps <= 3 * self.league.reach).any()

    def side(self, role):
        return self.match.players[self.who[role]].team

    def near(self, figure, value, slack=0.06):
        return abs(self.says[figure] - value) <= slack

    def in_box(self, place):
        league = self.league
        return place[0] >= league.length / 2 - league.box_depth and abs(place[1]) <= league.box_width / 2

    def passes(self, first=None, last=None):
        """Completed, by the team in possession."""
        own = [a for a in self.episode.actions if a.team == self.episode.team and a.to is not None]
        return [a for a in own if (first is None or a.start >= first) and (last is None or a.start <= last)]

    def shots(self, episodes):
        return [a for e in episodes for a in e.actions if a.kind == "shot" and a.team == e.team]

    def stoppage(self):
        return next((spell for spell in self.match.spells if spell.end == self.episode.end), None)

    def next_team(self):
        spell = self.stoppage()
        return spell.awarded if spell else self.timeline.episodes[self.episode.id].team

    def off_line(self, frame, player, start, end):
        way, offset = np.subtract(end, start), self.at(frame, player) - start
        share = offset @ way / (way @ way)
        return hypot(*(offset - share * way)) if 0 < share < 1 else np.inf

    def is_clear(self, start, end, players):
        return not any(self.off_line(self.a, n, start, end) < self.league.reach / 2 for n in players)

    # The lead

    def is_outcome(self):
        spell, depths = self.stoppage(), self.ball(slice(self.a, self.b + 1))
        return {
            "goal": lambda: spell.stoppage == "goal" and spell.awarded == self.team,
            "own_goal": lambda: spell.awarded == self.team and self.told.own_goal,
            "shot": lambda: self.shots([self.episode]),
            "won_back": lambda: self.next_team() != self.team,
            "reached_box": lambda: any(map(self.in_box, depths)),
            "advanced": lambda: self.near("metres", self.moved()[0]),
            "used": lambda: any(play.team == self.told.team for play in self.told.plays),
            "kept": lambda: self.near("seconds", (self.b - self.a) / 10),
        }[self.form]()

    def is_how(self):
        took = "seconds" not in self.says or self.near("seconds", (self.b - self.a) / 10)
        return (
            took
            and {
                "turnover": lambda: self.timeline.episodes[self.episode.id - 2].end == self.a - 1,
                "passes": lambda: self.says["count"] == len(self.passes()),
                "restart": lambda: any(spell.start == self.a for spell in self.match.spells),
                "ground": lambda: self.near("metres", self.to_goal(self.a) - self.to_goal(self.b)),
                "pass": lambda: self.passes(self.a, self.a),
            }[self.form]()
        )

    def is_result(self):
        return self.next_team() != self.team and (
            self.form == "lost" or self.stoppage().stoppage == "offside"
        )

    def is_next_restart(self):
        return self.stoppage().awarded == self.team

    def is_restart(self):
        if self.says.get("is_next"):
            return self.stoppage().next_restart == self.form
        return any(
            spell.start <= self.a <= spell.end and spell.opening == self.form for spell in self.match.spells
        )

    def sighting(self, sightings):
        cast = {role: self.match.players[player].id for role, player in self.who.items()}
        same = (s for s in sightings if (s.play, s.start) == (self.says["play"], self.match.time[self.a]))
        return next(
            (
                s
                for s in same
                if s.team == self.match.teams[self.team] and cast.items() <= (s.roles | s.opponents).items()
            ),
            None,
        )

    def is_play(self):
        found = self.sighting(self.told.plays)
        return found and found.title == self.says["title"] and self.near("score", found.score, 0.001)

    def is_near_miss(self):
        return self.sighting(self.told.near_misses) and self.says["step"] <= self.says["steps"]

    def is_flank(self):
        across = self.ball(slice(self.a, self.b + 1))[:, 1]
        across = across[~np.isnan(across)] / self.league.width
        if self.form == "middle":
            return (abs(across) < 0.25).all()
        return (across.mean() if self.form == "on" else across[0]) * (
            1 if self.says["side"] == "left" else -1
        ) > 0.2

    def is_place(self):
        (x, y), third = self.ball(self.a), self.league.length / 6
        area = self.form.removesuffix("_wide")
        fits = {
            "box": self.in_box((x, y)),
            "own_box": self.in_box((-x, y)),
            "own_third": x <= -third,
            "midfield": abs(x) <= third,
            "final_third": x >= third,
        }[area]
        return fits and (
            "side" not in self.says or y * (1 if self.says["side"] == "left" else -1) > self.league.width / 5
        )

    # On the ball

    def is_opening(self):
        spell = next(spell for spell in self.match.spells if spell.start <= self.a <= spell.end)
        return self.episode.team == self.team and (self.form == "joined" or spell.team in (self.team, None))

    def is_won(self):
        return (
            self.touches("player", self.a)
            and self.side("player") == self.team
            and ("opponent" not in self.who or self.side("opponent") != self.team)
        )

    def is_pass(self):
        listed = any(
            (a.player, a.to, a.end) == (self.who["player"], self.who["to"], self.b)
            for a in self.passes(self.a, self.a)
        )
        arrived = self.touches("to", self.b) or bool(self.match.logged_actions)
        has_its_way = (
            self.form
            not in ("short", "forward", "diagonal", "square", "back", "long", "across", "cross", "cut_back")
            or self.is_pass_type()
        )
        return listed and self.touches("player", self.a) and arrived and has_its_way

    def is_pass_type(self):
        (dx, dy), scale = self.moved(), self.league.length / 105
        return {
            "plain": True,
            "cut_back": dx < 0
            and self.in_box(self.ball(self.b))
            and self.ball(self.a)[0] > 0.35 * self.league.length,
            "short": hypot(dx, dy) < 8 * scale,
            "forward": dx > abs(dy),
            "diagonal": 0 < dx < 1.2 * abs(dy),
            "square": abs(dx) < abs(dy) / 2,
            "back": dx < 0,
            "long": hypot(dx, dy) > 29 * scale,
            "across": abs(dy) > 29 * scale,
            "cross": self.ball(self.a)[0] > 0 and dy * self.ball(self.a)[1] < 0,
        }[self.form]

    def is_first_time(self):
        return self.b - self.a <= 2 and self.touches("player", self.a)

    def is_length(self):
        return self.near("metres", hypot(*self.moved()))

    def is_passes(self):
        run = [a for a in self.passes(self.a, self.b) if a.end <= self.b]
        if self.form == "exchanged" and {p for a in run for p in (a.player, a.to)} != {*self.who.values()}:
            return False
        return self.says["count"] == len(run) and self.who.get("to", run[-1].to) == run[-1].to

    def is_way(self):
        if self.form == "upfield":
            return self.near("metres", self.moved()[0])
        return self.moved()[1] * (1 if self.says["side"] == "left" else -1) > self.league.length / 4

    def is_more(self):
        return self.passes(None, self.b - 1)

    def is_style(self):
        run = [a for a in self.passes(self.a, self.b) if a.end <= self.b]
        moves, scale = [self.ball(a.end) - self.ball(a.start) for a in run], self.league.length / 105
        return {
            "sideways": sum(abs(dy) > abs(dx) for dx, dy in moves) > len(run) / 2
            and abs(self.moved()[0]) < 10 * scale,
            "quick": np.mean([b.start - a.end for a, b in pairwise(run)]) <= 6,
            "short": all(hypot(*move) < 15 * scale for move in moves),
        }[self.form]

    def is_carry(self):
        (dx, dy), y = self.moved(), self.ball(self.a)[1]
        way = {"forward": dx > 0.9 * abs(dy), "back": -dx > 0.9 * abs(dy), "inside": dy * y < 0}.get(
            self.form, True
        )
        return way and self.is_length() and self.touches("player", self.a) and self.touches("player", self.b)

    def is_pace(self):
        return hypot(*self.moved()) * 10 / (self.b - self.a) > 0.55 * self.league.sprint_speed

    def is_held(self):
        return (
            self.touches("player", self.a)
            and self.touches("player", self.b)
            and self.near("seconds", (self.b - self.a) / 10)
        )

    def is_link(self):
        other = "from" if "from" in self.who else "opponent"
        return (
            self.touches(other, self.a)
            and self.touches("player", self.b)
            and (self.side(other) == self.team) == (other == "from")
        )

    def is_shot(self):
        spell = self.stoppage()
        scored = spell is not None and spell.stoppage == "goal" and spell.awarded == self.team
        is_own = self.side("player") != self.team
        fits = {"goal": scored and not is_own, "own_goal": scored and is_own, "attempt": not is_own}[
            self.form
        ]
        return fits and self.touches("player", self.a)

    def is_range(self):
        return self.near("metres", self.to_goal(self.a))

    def is_room(self):
        here, goal = self.at(self.a, "player"), self.league.length / 2
        if self.form == "tight":
            return dist(here, self.at(self.a, "opponent")) <= 2.6
        if self.form == "free":
            return self.gaps(self.a, here, 1 - self.team)[0] >= self.says["at_least"]
        if self.form == "angle":
            return abs(self.ball(self.a)[1]) > 1.5 * (goal - self.ball(self.a)[0])
        aims = [(goal, share * self.league.goal_width) for share in (-0.4, 0, 0.4)]
        return any(self.is_clear(self.ball(self.a), aim, self.outfield(1 - self.team)) for aim in aims)

    def at_goal_line(self):
        path = self.ball(slice(self.a, self.b + 2))
        return next(y for x, y in path if x >= self.league.length / 2 - self.league.reach / 2)

    def is_post(self):
        y, half = self.at_goal_line(), self.league.goal_width / 2
        return half / 2 < abs(y) <= half and (y * self.ball(self.a)[1] > 0) == (self.form == "near")

    def is_fate(self):
        if "opponent" in self.who:
            return self.touches("opponent", self.a) and self.match.players[self.who["opponent"]].keeper == (
                self.form == "saved"
            )
        return self.stoppage().next_restart == "goal_kick" and (
            self.form == "missed" or abs(self.at_goal_line()) > self.league.goal_width / 2
        )

    # The turning point

    def is_turning_point(self):
        receivers = [action.to for action in self.passes(self.a, self.a)]
        return self.touches("player", self.a) and ("to" not in self.who or self.who["to"] in receivers)

    def is_weight(self):
        return (self.told.outcome in ("goal", "shot")) == (self.form == "decisive")

    def is_rise(self):
        if self.form == "ground":
            return self.near("metres", self.to_goal(self.a) - self.to_goal(self.b))
        before, after = getattr(self.timeline.ratings, self.form)[[self.a, self.b], self.team]
        return after > before and self.near("before", before, 0.001) and self.near("after", after, 0.001)

    def is_rank(self):
        mates = [
            n for n, p in enumerate(self.match.players) if p.team == self.team and n != self.who["player"]
        ]
        chances = np.nan_to_num(self.timeline.ratings.receive[self.a])
        return sorted(mates, key=lambda n: -chances[n])[self.says["rank"] - 1] == self.who["to"]

    def is_goal_side(self, frame, player):
        return self.at(frame, player)[0] < self.ball(frame)[0]

    def is_bypassed(self):
        beaten = [
            n
            for n in self.outfield(self.team)
            if self.is_goal_side(self.a, n) and self.at(self.b, n)[0] > self.ball(self.b)[0]
        ]
        return self.says["count"] == len(beaten)

    # Off the ball

    def is_stance(self):
        ball, squad, league = self.ball(self.a), self.outfield(self.team), self.league
        behind = min(sum(self.is_goal_side(self.a, n) for n in squad), league.team_size - 1)
        if self.form == "pressing":
            radius = max(9 * league.length / 105, 4 * league.reach)
            return ball[0] > 0 and self.says["count"] == sum(
                gap <= radius for gap in self.gaps(self.a, ball, self.team)
            )
        if self.form == "upfield":
            return self.says["count"] == sum(self.at(self.a, n)[0] > ball[0] for n in squad)
        is_deep = np.nanmean([self.at(self.a, n)[0] for n in squad]) < -league.length / 4
        return self.says["count"] == behind and (self.form != "deep" or is_deep)

    def is_formation(self):
        [known] = [
            f for f in self.game.formations if (f.team, f.when) == (self.match.teams[self.team], "always")
        ]
        return self.says["formation"] in (
            [known.formation] if self.form == "usual" else [each.formation for each in known.over_time]
        )

    def is_doing(self):
        word, frames, player = (
            self.timeline.words.index(self.says["intention"]),
            slice(self.a, self.b + 1),
            self.who["player"],
        )
        return (self.timeline.tags[frames, player] == word).all() and self.near(
            "probability", self.timeline.intentions[frames, player, word].astype(float).mean(), 0.002
        )

    def is_hedge(self):
        return self.a <= self.b  # it takes away from a claim, and adds none

    def is_target(self):
        return (
            self.side("player") != self.side("target")
            and dist(self.at(self.a, "player"), self.at(self.a, "target")) <= 5.01
        )

    def is_run(self):
        length = dist(self.at(self.a, "player"), self.at(self.b, "player"))
        return self.near("metres", length) and (
            self.form == "steady" or length * 10 / (self.b - self.a) > 0.55 * self.league.sprint_speed
        )

    def is_option(self):
        there, opponents = self.at(self.a, "to"), self.outfield(1 - self.team)
        is_onside = there[0] <= max(
            0, self.ball(self.a)[0], *(np.nan_to_num(self.at(self.a, n)[0]) for n in opponents)
        )
        is_free = self.gaps(self.a, there, 1 - self.team)[0] >= self.says["at_least"]
        return is_onside and is_free and self.is_clear(self.ball(self.a), there, opponents)

    def is_beside(self):
        return (self.at(self.a, "to")[1] > self.ball(self.a)[1]) == (self.says["side"] == "left")

    def is_rated(self):
        return (
            self.near("value", self.timeline.ratings.receive_value[self.a, self.who["to"]], 0.001)
            and self.says["value"] > self.says["taken"]
        )

    # How it ended

    def is_failed_pass(self):
        met = "opponent" not in self.who or (
            self.side("opponent") != self.team and self.touches("opponent", self.b)
        )
        stood = (
            self.form != "straight" or dist(self.at(self.a, "opponent"), self.at(self.b, "opponent")) <= 1.3
        )
        return (
            self.touches("player", self.a)
            and met
            and stood
            and self.who["player"] not in [a.player for a in self.passes(self.a, self.a)]
        )

    def is_meant(self):
        heading = self.ball(min(self.a + 3, max(self.b, self.a + 1))) - self.ball(self.a)
        return any(
            heading @ (self.at(frame, "to") - self.ball(self.a)) > 0
            for frame in (self.a, min(self.a + 10, self.b))
        )

    def is_crowd(self):
        return self.says["count"] == sum(
            gap <= self.says["radius"] for gap in self.gaps(self.a, self.ball(self.a), self.team)
        )

    def is_lost(self):
        if self.form == "own_keeper":
            return self.touches("player", self.a) and self.match.players[self.who["player"]].keeper
        if self.form == "overhit" and hypot(*self.moved()) < self.league.length / 6:
            return False
        had_it = "player" not in self.who or self.touches("player", self.a)
        return had_it and self.touches("opponent", self.b) and self.side("opponent") != self.team

    def is_out(self):
        if self.form == "far" and not self.is_length():
            return False
        return self.stoppage().stoppage == "out_of_play" and (
            "player" not in self.who or self.touches("player", self.a)
        )

    def is_offence(self):
        spell = self.stoppage()
        return spell.awarded == 1 - self.team and self.form in (spell.stoppage, spell.next_restart)

    def is_ending(self):
        expected = {"goal_unseen": "goal", "out_of_view": "stoppage"}.get(self.form, self.form)
        return self.stoppage().stoppage in (
            expected,
            *["foul", "offside", "caught"] * (expected == "stoppage"),
        )

    # Under the paragraph

    def is_advantage(self):
        mean = np.nan_to_num(self.timeline.ratings.advantage[self.a : self.b + 1, self.who["player"]]).mean()
        return (
            self.near("advantage", mean, 0.001)
            and (mean > 0) == (self.form == "best")
            and self.near("time", self.match.time[self.a])
        )

    def heads(self, vector):
        y = self.at(self.a, "player")[1]
        return {
            "up": vector[0],
            "deeper": -vector[0],
            "inside": -vector[1] * np.sign(y),
            "wider": vector[1] * np.sign(y),
        }[self.form]

    def is_moved(self):
        here = self.at(self.a, "player")
        moved = self.at(self.b, "player") - here
        if self.form in ("little", "to_ball"):
            return hypot(*moved) < 3 if self.form == "little" else moved @ (self.ball(self.a) - here) > 0
        return self.heads(moved) > hypot(*moved) / 2

    def is_alternative(self):
        better = self.timeline.ratings.alternative[self.a, self.who["player"]] * (1 - 2 * self.team)
        return self.near("metres", self.heads(better - self.at(self.b, "player")))

    def is_gap(self):
        start, (dx, dy) = self.ball(self.a), self.moved()
        one, other = (self.at(self.a, role) for role in ("one", "other_one"))
        sides = [dx * (y - start[1]) - dy * (x - start[0]) for x, y in (one, other)]
        return (
            sides[0] * sides[1] < 0 and self.near("metres", dist(one, other)) and self.passes(self.a, self.a)
        )

    def is_left_free(self):
        [last] = self.passes(self.a, self.a)
        is_last = not self.passes(last.end, self.shots([self.episode])[-1].start - 1)
        is_his = self.who["player"] == (last.player if self.form == "passer" else last.to)
        gap = self.gaps(self.a, self.at(self.a, "player"), 1 - self.team)[0]
        return is_last and is_his and gap >= self.says["at_least"]

    def is_nearest(self):
        here = self.at(self.a, "player")
        return dist(here, self.at(self.a, "opponent")) == self.gaps(self.a, here, 1 - self.team)[0]

    def is_reason(self):
        return {
            "pass_failed": lambda: not self.passes(self.a, self.a),
            "ball_lost": lambda: self.next_team() != self.team,
            "no_shot": lambda: all(shot.start < self.a for shot in self.shots([self.episode])),
            "no_pass": lambda: not self.passes(self.a),
            "stayed_behind": lambda: self.at(self.a, "player")[0] < self.at(self.a, "to")[0],
            "not_forward": lambda: self.moved()[0] <= 0,
        }[self.form]()

    # The match

    def own(self):
        return [episode for episode in self.timeline.episodes if episode.team == self.team]

    def is_match(self):
        return not self.match.spells

    def is_score(self):
        score = self.match.shoot_out if "shoot_out" in self.form else self.match.score
        ours, theirs = score[self.team], score[1 - self.team]
        words = (
            ("won", "led") if ours > theirs else ("lost", "trailed") if ours < theirs else ("drew", "level")
        )
        return (self.says["ours"], self.says["theirs"]) == (ours, theirs) and self.form.split("_")[
            0
        ] == words[not self.match.finished]

    def is_possession(self):
        return self.near("share", sum(e.end + 1 - e.start for e in self.own()) / self.match.live.sum(), 0.005)

    def is_counts(self):
        passes = [
            a
            for e in self.timeline.episodes
            for a in e.actions
            if a.team == self.team and a.kind == "pass" and a.completed
        ]
        return (self.says["passes"], self.says["shots"]) == (len(passes), len(self.shots(self.own())))

    def is_way_in(self):
        third, entries = self.league.length / 6, []
        for episode in (e for e in self.own() if not self.ball(e.start)[0] > third):
            touched = (
                self.ball(frame)
                for hold in episode.holds
                if hold.team == self.team
                for frame in (hold.first, hold.last)
            )
            entries += [y / self.league.width for x, y in touched if x > third][:1]
        sides = ["left" if y > 0.22 else "right" if y < -0.22 else "middle" for y in entries]
        return (self.says["count"], self.says["total"]) == (sides.count(self.says["side"]), len(sides))

    def is_worked(self):
        seen = [
            (e, s)
            for e in self.game.episodes
            for s in e.plays
            if (s.play, s.team) == (self.says["play"], e.team) and e.team == self.match.teams[self.team]
        ]
        if self.form == "often":
            return (self.says["count"], self.says["total"]) == (
                sum(s.ended == "succeeded" for _, s in seen),
                len(seen),
            )
        shots = {
            (e.id, a.time)
            for e, s in seen
            for a in e.actions
            if a.kind == "shot" and a.team == e.team and s.start <= a.time <= s.end + 3.01
        }
        return self.says["count"] == len(shots)

    def is_regains(self):
        depths = [self.ball(episode.start)[0] for episode in self.own() if episode.opening == "turnover"]
        count = sum(x > 0 if self.form == "high" else x < -self.league.length / 6 for x in depths)
        return (self.says["count"], self.says["total"]) == (count, len(depths))

    def is_tally(self):
        own = [
            a
            for e in self.timeline.episodes
            for a in e.actions
            if a.player == self.who["player"] and a.detail != "own_goal"
        ]
        counts = [
            sum(a.kind == kind and (a.completed or not done) for a in own)
            for kind in ("pass", "shot")
            for done in (0, 1)
        ]
        return [self.says[name] for name in ("passes", "completed", "shots", "goals")] == counts
