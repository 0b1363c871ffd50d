"""Where a team's players stand for each place of the ball: its formation, as a simulator needs it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Places, as_places, as_xy
from engine.league import League
from engine.match import Player, attack_sign, frames_in
from engine.simulation.figures import Figures, Side, measure
from engine.simulation.physics import Physics, fit_physics, usual_physics
from engine.situation.shapes import shapes_for

FEWEST_FRAMES = frames_in(20)  # of a player, with the ball and again without
Stance = list[list[float]]  # (1 and the ball's x and y, xy), in halves of the pitch


@dataclass(frozen=True)
class Post:
    id: str
    keeper: bool
    stances: list[Stance]  # without the ball, and with it


@dataclass(frozen=True)
class Knack:
    """What positions alone do not settle. Each is tuned until one of the team's figures comes out right."""

    energy: float = 1.1  # a run's speed over its mean on the way to where it leads; for the speed
    haste: float = 3  # passes a second by a player who is sure to pass; for the tempo
    range: float = 10  # the log odds of a pass for each pitch's length that it travels; for their length
    grip: float = 2  # how many times as hard as usual it is to take the ball off them; for possessions
    urge: float = 1  # how much they go for goal; for the shots
    depth: float = 1  # how far the formation is stretched along the pitch; for the team's length
    breadth: float = 1


@dataclass(frozen=True)
class Style:
    team: str
    league: str
    physics: Physics
    posts: list[Post]
    figures: Figures | None = None  # of its real games
    knack: Knack = Knack()

    def places(self, league: League, team: int, ball: Places, has_ball: Bools) -> Places:
        """`(game, post)`"""
        sign, (x, y) = attack_sign(team), league.half_size
        seen = np.column_stack([np.ones(len(ball)), sign * ball.real / x, sign * ball.imag / y])
        stances = np.array([post.stances for post in self.posts])[:, has_ball.astype(int)]
        shares = np.einsum("gf,pgfx->gpx", seen, stances)
        outfield = np.array([not post.keeper for post in self.posts])
        offsets = shares[:, outfield] - shares[:, outfield].mean(axis=1, keepdims=True)
        shares[:, outfield] += offsets * [self.knack.depth - 1, self.knack.breadth - 1]
        return as_places(sign * shares.clip(-0.97, 0.97) * league.half_size)

    def around(self, league: League, team: int, players: Sequence[Player], homes: Places) -> "Style":
        """For other players, each at that usual place from their middle, who follow the ball as these do."""
        middle, goal = (
            np.mean([post.stances for post in self.posts if post.keeper == keeper], axis=0)
            for keeper in (False, True)
        )
        outfield = np.array([not player.keeper for player in players])
        shares = as_xy(attack_sign(team) * (homes - homes[outfield].mean())) / league.half_size
        posts = [
            Post(
                player.id,
                player.keeper,
                (goal if player.keeper else middle + np.outer([1, 0, 0], share)).tolist(),
            )
            for player, share in zip(players, shares.tolist(), strict=True)
        ]
        return replace(self, posts=posts, knack=replace(self.knack, depth=1, breadth=1))


def usual_style(league: League) -> Style:
    """The league's first formation, following the ball."""
    shape = shapes_for(league.team_size, league.team_size - 1)[0]

    def post(number: int, x: float, y: float) -> Post:
        stances = [
            [[0.2 * x + ahead, wide * y], [0.6, 0], [0, 0.25]] for ahead, wide in ((-0.14, 0.32), (0, 0.42))
        ]
        return Post(str(number), False, stances)

    keeper = Post("1", True, [[[-0.92, 0], [0.03, 0], [0, 0.08]]] * 2)
    posts = [keeper, *(post(number, *place) for number, place in enumerate(shape.places.tolist(), 2))]
    return Style("", league.name, usual_physics(league), posts)


def fit_style(name: str, sides: Sequence[Side]) -> Style | None:
    """Of games in one league, if they show enough of a whole team."""
    league = sides[0][0].league
    if posts := _fit_posts(sides, league):
        return Style(name, league.name, fit_physics([side[:2] for side in sides]), posts, measure(sides))
    return None


def _fit_posts(sides: Sequence[Side], league: League) -> list[Post] | None:
    """Of the players who were seen most, if they make a whole team."""
    rows: dict[tuple[str, bool], list[Floats]] = defaultdict(list)
    for match, episodes, team in sides:
        has_ball, scale = np.zeros(len(match.time)), attack_sign(team) / match.league.half_size
        for episode in episodes:
            has_ball[episode.frames] = episode.team == team
        for player in (index for index in match.squad(team) if match.players[index].identified):
            figures = np.column_stack([has_ball, match.ball * scale, match.positions[:, player] * scale])
            who = match.players[player].id, match.players[player].keeper
            rows[who].append(figures[match.live & match.ball_seen & match.seen[:, player]])
    tables = {who: np.concatenate(each) for who, each in rows.items()}
    ranked = sorted(tables, key=lambda who: -len(tables[who]))
    chosen = [who for who in ranked if who[1]][:1] + [who for who in ranked if not who[1]][
        : league.team_size - 1
    ]
    posts = []
    for who in sorted(chosen, key=lambda who: (not who[1], who[0].zfill(9))):
        parts = [tables[who][tables[who][:, 0] == has_ball] for has_ball in (0, 1)]
        if min(map(len, parts)) < FEWEST_FRAMES:
            return None
        fits = (np.linalg.lstsq(np.insert(part[:, 1:3], 0, 1, axis=1), part[:, 3:])[0] for part in parts)
        posts.append(Post(*who, [fit.round(3).tolist() for fit in fits]))
    if len(posts) != league.team_size or not posts[0].keeper:
        return None
    are_shirts = len({post.id for post in posts if post.id.isdigit() and len(post.id) < 3}) == len(posts)
    return posts if are_shirts else [replace(post, id=str(number)) for number, post in enumerate(posts, 1)]
