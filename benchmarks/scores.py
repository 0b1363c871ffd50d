"""The shipped model on the games that were kept out of its training.

Usage: python -m benchmarks.scores DATA
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks import corpus, references
from benchmarks.report import HEADLINES, headline_scores, headlines, print_row, start_table
from benchmarks.trees import fit_trees
from engine.aims import find_target
from engine.match import RATE, frames_in
from explain.attention import key_players
from perception.model import load_model
from perception.tagging import plain_chain
from perception.training.judges import macro_f1
from perception.training.measures import evaluate_model, logged_intentions, run_model
from perception.training.train import with_guessed_tags, with_tagger


def by_league(model, groups):
    start_table("Games", *HEADLINES)
    for name, games in groups.items():
        cells = (s and f"{s.model:.3f} ({s.baseline:.3f}; {s.samples})" for s in headlines(model, games))
        print_row(name, *cells)


def every_measure(model, games, runs):
    start_table("Measure", "Model", "Baseline", "Calibration error")
    for score in evaluate_model(model, games):
        print_row(score.measure, score.model, score.baseline, f"{score.calibration_error or np.nan:.3f}")
    ours, _, truth = np.concatenate([logged_intentions(run) for run in runs]).T.astype(int)
    start_table(*(model.words[word] for word in np.unique(truth)))
    print_row(*f1_score(truth, ours, labels=np.unique(truth), average=None).tolist())


def taggers(model, games):
    """The HMM is fitted as for a team with no labels: on its own games, from the model's guesses."""
    unlabelled = [
        replace(g, targets=g.targets._replace(tags=np.full_like(g.targets.tags, -1))) for g in games
    ]
    guessed = [with_guessed_tags(game, model) for game in unlabelled]
    variants = {
        "CRF": model,
        "HMM": with_tagger(replace(model, card={"tagger": "HMM"}), guessed, seed=0),
        "Neither": replace(model, chain=plain_chain(model.words)),
    }
    start_table("Tagger", "Intentions", "Mean span, s")
    for name, variant in variants.items():
        runs = [run_model(variant, game) for game in games]
        ours, _, truth = np.concatenate([logged_intentions(run) for run in runs]).T
        spans = [s for run in runs for e in run.game.episodes for s in run.timeline.spans(e.frames)]
        print_row(
            name, f"{macro_f1(None)(ours, truth):.3f}", np.mean([s.end + 1 - s.start for s in spans]) / RATE
        )


def faithfulness(model, runs):
    """How far an episode's threat moves when three players are taken out of it."""
    rng, changes = np.random.default_rng(0), defaultdict(list)
    for run in runs:
        everyone = np.arange(len(run.game.match.players))
        for episode in (e for e in run.game.episodes if e.end - e.start >= frames_in(3)):
            scene, key = run.game.scene.at(episode.frames), [p for p, _ in key_players(run.timeline, episode)]
            others = np.setdiff1d(everyone, key)
            by_ball = np.argsort(run.game.match.ball_gaps[episode.frames][:, others].mean(axis=0))
            hidden = {
                "The key players": key,
                "The three others nearest the ball": others[by_ball[: len(key)]],
                "Three others at random": rng.choice(others, len(key), replace=False),
            }
            whole = model.run(scene).threat[:, episode.team]
            for name, players in hidden.items():
                rest = model.run(scene.of(np.setdiff1d(everyone, players))).threat[:, episode.team]
                changes[name].append(np.abs(rest - whole).mean())
    start_table("Hidden", "Mean change in threat", "Episodes where the key players moved it more")
    for name, values in changes.items():
        print_row(
            name,
            f"{np.mean(values):.3f}",
            f"{np.greater(changes['The key players'], values).sum()} of {len(values)}",
        )


def pass_targets(runs, data):
    """Among the tagged passes that the robot also logged, how many name the team-mate that it meant."""
    right = []
    for run in runs:
        match = run.game.match
        logged = references.pass_targets(next(data.glob(f"rcss2d/**/{run.game.name}")))
        for episode in run.game.episodes:
            for span in (s for s in run.timeline.spans(episode.frames) if s.word == "pass"):
                player, target = match.players[span.player], find_target(run.timeline, episode, span)
                first, last = match.time[[span.start, span.end]] + (-0.01, 0.01)
                meant = [
                    to
                    for start, end, *who, to in logged
                    if who == [match.teams[player.team], player.id] and start <= last and end >= first
                ]
                right += [target is not None and match.players[target].id == to for to in meant[-1:]]
    print(f"\nTargets of passes: {sum(right)} of {len(right)}")


def msl_strings(run):
    """The robots' strings are not our words, so this shows what each was tagged as."""
    tagged = defaultdict(Counter)
    for label in (label for label in run.game.match.labels if label.player is not None):
        frames = slice(label.start, label.end + 1)
        tags = run.timeline.tags[frames, label.player][run.game.used[frames]]
        tagged[label.text].update(run.timeline.words[tag] for tag in tags[tags >= 0])
    start_table("The robot's string", "Frames", "Tagged as")
    for text, words in sorted(tagged.items(), key=lambda pair: -pair[1].total()):
        if words.total() >= frames_in(5):
            shares = (f"{word} {count / words.total():.0%}" for word, count in words.most_common(3))
            print_row(text, words.total(), ", ".join(shares))


def main(data):
    model, groups = load_model(), corpus.kept_out(data)
    games = groups[corpus.PLAYED]
    runs = [run_model(model, game) for game in games]
    by_league(model, groups)
    every_measure(model, games, runs)
    taggers(model, games)
    faithfulness(model, runs)
    pass_targets(runs, data)
    msl_strings(run_model(model, *groups[corpus.MSL_PART]))
    start_table("Baseline", *HEADLINES)
    print_row("Boosted trees", *headline_scores(fit_trees(corpus.played(data, kept_out=False), model), games))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
