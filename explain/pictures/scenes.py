"""Pictures of a log: an episode, one moment's options, and the threat over the match."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from engine.episodes import Episode
from engine.match import Match, frames_in
from engine.timeline import Timeline
from engine.vocabulary import ActionKind, Outcome
from explain.clock import format_clock
from explain.pictures.canvas import Canvas
from explain.pictures.pitch import PitchView, short_name
from perception.outlook import Outlook

TRAILS = frames_in(4)
KICKS_DRAWN = 8  # the last of an episode
LIKELY = 0.04  # a less likely movement is not drawn
CLOSE = 34  # units of the pitch view
GRADES = (-0.03, -0.008, 0.008, 0.03)  # advantages between the five colours
ARROWS = {ActionKind.PASS: "pass", ActionKind.SHOT: "shot", ActionKind.CLEARANCE: "pass"}
TICKS = (5, 15, 60, 120, 300, 600, 1200)  # seconds
CHART, GUTTER = complex(1000, 64), 70


def directions(match: Match) -> str:
    return f"● {match.teams[0]} attack to the right, ■ {match.teams[1]} to the left"


def line_up(view: PitchView, match: Match, frame: int, players: Sequence[int]) -> None:
    """The players and the ball, where they are seen."""
    for player, at in zip(
        players, view.of_metres(match.positions[frame, list(players)]).tolist(), strict=True
    ):
        if at == at:
            view.player(match.players[player].team, at, short_name(match.players[player].id))
    if match.ball_seen[frame]:
        view.circle("ball", complex(view.of_metres(match.ball[frame])), 6)


def episode_picture(match: Match, episode: Episode) -> PitchView:
    """As things stood at its last kick, with the ball's way there and the last seconds' runs."""
    when, outcome = format_clock(match.time[episode.start]), episode.outcome.replace("_", " ")
    title = f"Episode {episode.id}, {when}, {outcome}"
    view, kicks = (
        PitchView(match.league, title, f"{title}. {directions(match)}"),
        episode.own(*ARROWS)[-KICKS_DRAWN:],
    )
    now = kicks[-1].start if kicks else episode.end
    for player, trail in enumerate(
        view.of_metres(match.positions[max(now - TRAILS, episode.start) : now + 1]).T
    ):
        view.line(f"trail team{match.players[player].team}", trail.tolist())
    ball = view.of_metres(match.ball[: episode.end + 2])
    for before, kick in zip([None, *kicks], kicks, strict=False):
        view.line(
            "carried",
            ball[before.end if before else max(kick.start - TRAILS, episode.start) : kick.start + 1].tolist(),
        )
        if np.isfinite(ball[kick.start] + ball[kick.end]):
            end = complex(ball[kick.end])
            if kick is episode.goal:  # the tracking may lose the ball short of the line
                mouth = match.league.goal_width * view.scale / 2
                end = complex(
                    view.size.real * (1 - episode.team),
                    np.clip(end.imag, view.size.imag / 2 - mouth, view.size.imag / 2 + mouth),
                )
            view.arrow(ARROWS[kick.kind], complex(ball[kick.start]), end, 3)
            if kick is not kicks[-1]:
                view.text("aside", complex(ball[kick.start]) - 9j, short_name(match.players[kick.player].id))
    line_up(view, match, now, range(len(match.players)))
    return view


def movements(view: PitchView, outlook: Outlook) -> list[list[list[int]]]:
    """For each player in view, each likely movement's x, y, radius, percentage, grade and label.

    Of those that end close together, the likeliest is labelled with the percentage of them all.
    """
    ends, shares = view.of_metres(outlook.destinations), outlook.heads.weights[0]
    likeliest = np.where(np.abs(ends[:, :, None] - ends[:, None]) < CLOSE, shares[:, None], 0).argmax(axis=2)
    labels = ((likeliest[:, None] == np.arange(shares.shape[1])[:, None]) * shares[:, None]).sum(axis=2)
    grades = np.digitize(outlook.advantages, GRADES)
    figures = [ends.real, ends.imag, outlook.spreads * view.scale, 100 * shares, grades, 100 * labels]
    rows = np.stack(figures, axis=2).round().astype(int).tolist()
    return [[row for row in player if row[3] >= 100 * LIKELY] for player in rows]


def region_runs(outlook: Outlook) -> list[int]:
    """From the top left, row by row: a player, and for how many cells the ground is theirs, in turn."""
    cells = outlook.players[outlook.regions[::-1]]
    opens = np.flatnonzero(np.diff(cells, axis=1, prepend=-1))
    runs: list[int] = (
        np.column_stack([cells.ravel()[opens], np.diff(opens, append=cells.size)]).ravel().tolist()
    )
    return runs


def moment_picture(match: Match, frame: int, outlook: Outlook, chosen: Sequence[int]) -> PitchView:
    """The dominant regions, and those players' likely movements coloured by their rating."""
    key = "Green is better for the player's team than expected, and purple worse."
    view = PitchView(
        match.league,
        f"Options at {format_clock(match.time[frame])}",
        f"{format_clock(match.time[frame])}. {key}",
    )
    rows, columns = outlook.regions.shape
    cell, (owners, lengths) = (
        view.of_shares(complex(1 / columns, 1 / rows)),
        np.reshape(region_runs(outlook), (-1, 2)).T,
    )
    runs = sorted(zip(owners.tolist(), (lengths.cumsum() - lengths).tolist(), lengths.tolist(), strict=True))
    for player, own in groupby(runs, key=lambda run: run[0]):
        corners = ((at % columns * cell.real, at // columns * cell.imag, n * cell.real) for _, at, n in own)
        boxes = (f"M{x:.1f} {y:.1f}h{wide:.1f}v{cell.imag:.1f}h{-wide:.1f}z" for x, y, wide in corners)
        view.shape(
            "path",
            f"region team{match.players[player].team} shade{player % 3}" + " chosen" * (player in chosen),
            d="".join(boxes),
        )
    for player, options in zip(outlook.players.tolist(), movements(view, outlook), strict=True):
        for x, y, radius, share, grade, label in options if player in chosen else ():
            group = view.shape("g", f"movement grade{grade}")
            view.circle("spread", complex(x, y), radius, group, fill_opacity=0.12 + share / 200)
            view.line(
                "way",
                [complex(view.of_metres(match.positions[frame, player])), complex(x, y)],
                group,
                stroke_width=1.5 + share / 10,
            )
            view.text("aside", complex(x, y + 4), f"{label}%" * bool(label), group)
    line_up(view, match, frame, outlook.players.tolist())
    return view


def threat_picture(timeline: Timeline) -> Canvas:
    """A bar for each episode, as high as its greatest threat: up for the first team, down for the second."""
    match, middle = timeline.match, CHART.imag / 2
    chart = Canvas("Threat over the match", -GUTTER - 10j, CHART + GUTTER + 8 + 32j)
    scale = CHART.real / len(match.time)
    for episode in timeline.episodes:
        height = max(
            float(np.nan_to_num(timeline.rated.threat[episode.frames, episode.team]).max()) * middle, 1
        )
        left, width, way = (
            episode.start * scale,
            max((episode.end - episode.start) * scale, 0.8),
            2 * episode.team - 1,
        )
        chart.box(
            f"bar team{episode.team}",
            complex(left, middle - height * (way < 0)),
            complex(width, height),
            data_episode=episode.id,
        )
        if episode.outcome is Outcome.GOAL:
            chart.circle(
                "goal", complex(left + width / 2, middle + way * (middle + 3)), 3.5, data_episode=episode.id
            )
    chart.line("axis", [1j * middle, CHART.real + 1j * middle])
    for frame in np.flatnonzero(np.diff(match.period))[:4].tolist():
        chart.line("axis", [frame * scale, frame * scale + 1j * CHART.imag])
    chart.text("tick key", 4 - GUTTER + 1j * (CHART.imag + 18), "Threat  ● goal")
    for at, words in _ticks(match):
        chart.text("tick", complex(at * scale, CHART.imag + 18), words)
    for team, name in enumerate(match.teams):
        chart.text(
            f"key team{team}",
            complex(4 - GUTTER, middle - 8 + 23 * team),
            name if len(name) <= 11 else f"{name[:5]}…{name[-5:]}",
        )
    return chart


def _ticks(match: Match) -> Iterator[tuple[int, str]]:
    """At round minutes, and none too near the one before."""
    step = next((step for step in TICKS if len(match.time) <= 12 * frames_in(step)), TICKS[-1])
    last = -len(match.time)
    for frame in (np.flatnonzero(np.diff(match.time // step)) + 1).tolist():
        if min(frame - last, len(match.time) - frame) > len(match.time) / 25:
            last = frame
            yield frame, format_clock(match.time[frame])
