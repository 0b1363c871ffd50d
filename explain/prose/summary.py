"""The match in a paragraph."""

from collections import Counter

from engine.match import Match
from engine.situation.formations import When
from engine.vocabulary import ActionKind
from explain.analysis import Analysis
from explain.prose.words import counted, in_sentence, phrase, with_article


def summarise(analysis: Analysis) -> str:
    match, episodes = analysis.match, analysis.timeline.episodes
    if not episodes:
        return phrase("summary.no_play")
    return " ".join([*_result(match), *(_team(analysis, team) for team in (0, 1))])


def _result(match: Match) -> list[str]:
    def outcome(key: str, score: tuple[int, int]) -> str:
        winner = int(score[1] > score[0])
        return phrase(
            f"summary.{key}",
            home=match.teams[0],
            away=match.teams[1],
            winner=match.teams[winner],
            loser=match.teams[1 - winner],
            score=f"{max(score)}-{min(score)}",
        )

    level = match.score[0] == match.score[1]
    key = ("drew" if level else "won") if match.finished else ("level" if level else "leading")
    sentences = [outcome(key, match.score)]
    if match.finished and match.shoot_out and match.shoot_out[0] != match.shoot_out[1]:
        sentences.append(outcome("shoot_out", match.shoot_out))
    return sentences


def _team(analysis: Analysis, team: int) -> str:
    episodes = analysis.timeline.episodes
    own = [episode for episode in episodes if episode.team == team]
    on_ball, live = (sum(e.end + 1 - e.start for e in group) for group in (own, episodes))
    actions = [action for episode in episodes for action in episode.actions if action.team == team]
    passes = sum(action.kind is ActionKind.PASS and action.completed for action in actions)
    shots = sum(len(episode.own(ActionKind.SHOT)) for episode in own)
    plays = Counter(
        analysis.plays[s.play].title for episode in own for s in analysis.sightings(episode, team)
    )
    favourite = ""
    for title, count in plays.most_common(1):
        if count > 1:
            favourite = phrase(
                "summary.plays",
                play=in_sentence(title),
                times=phrase("summary.twice") if count == 2 else counted(count, "time", "times"),
            )
    usual = [
        each.usual for each in analysis.timeline.formations if (each.team, each.when) == (team, When.ALWAYS)
    ]
    shapes = (with_article(f"{each.name} {each.nickname or ''}".strip()) for each in usual)
    return phrase(
        "summary.team",
        formation="".join(phrase("summary.formation", a_formation=shape) for shape in shapes),
        team=analysis.match.teams[team],
        share=f"{on_ball / live:.0%}",
        passes=counted(passes, "pass", "passes"),
        shots=counted(shots, "shot", "shots"),
        plays=favourite,
    )
