"""What `draw` does."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import PlayscribeError
from explain import selection
from explain.analysis import Analysis, analyse, open_model_and_playbook
from explain.batch import Batch
from explain.options import Log, Options, Source
from explain.pictures import scenes, teams
from explain.pictures.canvas import Canvas, Picture, check_suffix
from explain.pictures.diagrams import diagram_picture
from explain.scouting.verbs.scout import scout_team
from explain.simulating.sides import Side, choose_league
from perception.outlook import look_ahead
from playbook.drawing.diagram import draw_play

OF_TEAM = {
    "formation": teams.formation_picture,
    "passes": teams.network_picture,
    "weak_spots": teams.weak_spot_picture,
}
# Each kind, with the options that it takes.
KINDS = {
    "episode": {"episode", "at", "period"},
    "moment": {"at", "period", "team", "player"},
    "threat": set[str](),
    "play": {"play"},
    **{kind: {"team"} for kind in OF_TEAM},
}


@dataclass(frozen=True)
class Subject:
    episode: int | None
    at: str | float | None
    period: int | None
    team: str | None
    player: str | None
    play: str | None


def draw(
    kind: str, logs: Sequence[Log], output: Source | None, subject: Subject, options: Options
) -> Picture:
    kind = selection.known("picture", kind, KINDS)
    if extra := [
        name for name, value in vars(subject).items() if value is not None and name not in KINDS[kind]
    ]:
        raise PlayscribeError(f"--{extra[0]} does not go with a picture of the {kind.replace('_', ' ')}")
    if output is not None:
        check_suffix(Path(output))
    picture = _canvas(kind, logs, subject, options).picture()
    if output is not None:
        picture.save(output)
    return picture


def _canvas(kind: str, logs: Sequence[Log], subject: Subject, options: Options) -> Canvas:
    if kind in OF_TEAM:
        if subject.team is None:
            raise PlayscribeError("say which team to draw, with --team")
        batch = Batch(logs, options)
        report = scout_team(batch, subject.team, with_new_plays=False)
        if batch.skipped:
            raise PlayscribeError(batch.skipped[0])
        return OF_TEAM[kind](report)
    if kind == "play":
        if subject.play is None or logs:
            raise PlayscribeError("say which play to draw with --play, and name no log")
        model, playbook = open_model_and_playbook(options)
        play = selection.named_play(playbook, subject.play)
        league = choose_league(
            options.get("league") or next(iter(play.leagues), None), [Side(model, options.get("model"))]
        )
        return diagram_picture(
            draw_play(play, league, model.style_in(league)), league, play.title, captioned=True
        )
    if len(logs) > 1:
        raise PlayscribeError(f"a picture of the {kind} takes one log")
    analysis = analyse(next(iter(logs), None), options)
    selection.side_of(analysis, subject.team)
    return scenes.threat_picture(analysis.timeline) if kind == "threat" else _scene(kind, analysis, subject)


def _scene(kind: str, analysis: Analysis, subject: Subject) -> Canvas:
    if subject.episode is not None:
        return scenes.episode_picture(analysis.match, selection.numbered(analysis, subject.episode))
    if subject.at is None:
        raise PlayscribeError("say when, with --at" + " or --episode" * (kind == "episode"))
    episode = selection.one_at(analysis, analysis.episodes, subject.at, subject.period)
    if kind == "episode":
        return scenes.episode_picture(analysis.match, episode)
    team = subject.team or (analysis.match.teams[episode.team] if str(subject.player).isdigit() else None)
    players = selection.Request(None, None, False, team, subject.player, False, False).angle(analysis).players
    return moment_canvas(analysis, selection.frame_at(analysis, episode, subject.at), players)


def moment_canvas(analysis: Analysis, frame: int, players: Sequence[int] = ()) -> Canvas:
    """By default, with the movements of whoever is nearest the ball."""
    match = analysis.match
    if not match.seen[frame].any():
        raise PlayscribeError(f"{analysis.log}: no player is seen at that time")
    outlook = look_ahead(match, analysis.episodes, analysis.model, frame)
    return scenes.moment_picture(match, frame, outlook, players or [int(match.ball_gaps[frame].argmin())])
