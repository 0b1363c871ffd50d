"""The text: that it is true, short and varied, and told from the angle asked for."""

import json
import re
from dataclasses import replace

import pytest
from recheck import NUMBERS, Recheck
from scripted import Game, goal_game, shoot

import playscribe
from engine.readers import SAMPLE
from engine.vocabulary import INTENTION_WORDS
from explain.analysis import analyse
from explain.prose.names import surname

OTHER_LOGS = [
    "msl/test_log.zip",
    "human/idsse-koeln-bayern/frames_12.5hz.csv.xz",
    "human/metrica-game2-first10min",
    "human/skillcorner-bayern-dortmund",
]
PATTERNS = [
    "rcss2d/played/*.rcg.xz",
    "rcss2d/real/*.rcg.*",
    "rcss2d/real/csv-only/*/*.csv.xz",
    "human/lastrow-*/*.xz",
]
INTERNAL = "|".join(word for word in INTENTION_WORDS if "_" in word)


def skeleton(episode, game):
    """The text without its names and numbers."""
    names = [*game.teams, *(part for p in game.players for part in (p.player, *(p.name or "").split()))]
    words = "|".join(map(re.escape, sorted([*names, *NUMBERS[1:]], key=len, reverse=True)))
    return re.sub(rf"(?i)(?<!\w)({words})(?!\w)|[\d.]+", "", episode.text)


def recheck(log, **angle):
    analysis = analyse(log, {})
    game = playscribe.explain(log, all=True, **angle)
    assert list(Recheck(analysis.timeline, game).false_claims()) == []
    for text in [game.summary, *(each.text for e in game.episodes for each in (e, *e.remarks))]:
        assert not re.search(
            rf"{INTERNAL}|[{{}}\ue000]|None|\bnan\b| {{2}}| [.,]|\d\. \d|\b(\w+) \1\b", text
        ), text
    return game


@pytest.mark.parametrize(
    "angle",
    [
        {},
        {"team": "Cedar"},
        {"detail": True},
        {"brief": True, "team": "Alder"},
        {"player": "9", "team": "Alder"},
    ],
    ids=str,
)
def test_no_claim_about_the_sample_is_false(angle):
    game = recheck(SAMPLE, **angle)
    assert sum(len(sentence.evidence) for episode in game.episodes for sentence in episode.sentences) > 150


def test_every_shared_game_is_told_truly_briefly_and_with_variety(shared):
    data = shared / "data"
    logs = [
        *(data / name for name in OTHER_LOGS),
        *(log for pattern in PATTERNS for log in data.glob(pattern)),
    ]
    games = [recheck(log) for log in logs]
    episodes = [(episode, game) for game in games for episode in game.episodes]
    lengths = [len(" ".join([e.text, *(remark.text for remark in e.remarks)]).split()) for e, _ in episodes]
    assert sum(length <= 150 for length in lengths) >= 0.95 * len(lengths)
    skeletons = [skeleton(episode, game) for episode, game in episodes if episode.end - episode.start >= 5]
    assert len(set(skeletons)) >= 0.8 * len(skeletons)
    for goal, game in ((episode, game) for episode, game in episodes if episode.scorer):
        names = {p.name.split()[-1] if p.name else p.player for p in game.players if p.player == goal.scorer}
        assert any(name in goal.sentences[-1].text for name in names)


@pytest.mark.parametrize(
    ("claim", "change"),
    [
        ("range.from", lambda each: {"figures": {"metres": 30.0}}),
        ("shot.goal", lambda each: {"players": {"player": replace(each.players["player"], player="2")}}),
        ("flank.on", lambda each: {"figures": {"side": "right"}}),
        ("rise.threat", lambda each: {"frames": (each.frames[0] - 20, each.frames[1])}),
    ],
)
def test_the_recheck_catches_a_false_claim(sample, claim, change):
    analysis, goal = analyse(None, {}), sample.episodes[26]
    sentences = [
        replace(
            s,
            evidence=[replace(each, **change(each)) if each.claim == claim else each for each in s.evidence],
        )
        for s in goal.sentences
    ]
    game = replace(sample, episodes=[replace(goal, sentences=sentences)], summary_sentences=[])
    assert [wrong[0] for _, _, wrong in Recheck(analysis.timeline, game).false_claims()] == [claim]


def told(game, tmp_path, **angle):
    return playscribe.explain(game.wait(0.5).save(tmp_path), episode=1, library=False, **angle).episodes[0]


def test_ten_sideways_passes_are_one_clause_and_a_dull_episode_one_sentence(tmp_path):
    game = Game("a2")
    for player in ["a3", "a2"] * 5:
        game.wait(1).kick(player)
    [sentence] = told(game.kick((-30, 36)).call("kick_in_r", "b9", (-30, 34)), tmp_path).sentences
    assert "ten sideways passes" in sentence.text


def test_a_pass_that_both_sides_get_to_is_lost_by_its_receiver(shared):
    told = playscribe.explain(shared / "data/rcss2d/played/02-Cedar-Alder.rcg.xz", at="9:45")
    [loss] = told.episodes[0].sentences[-1].evidence
    assert (loss.claim, loss.players["player"].player) == ("lost.tackled", "10")


def test_a_bench_hears_why_it_conceded_with_the_sides_as_it_sees_them():
    neutral, bench = (playscribe.explain(episode=27, team=team).episodes[0] for team in (None, "cedar"))
    assert neutral.text.startswith("Alder scored with a cut-back on the left")
    assert bench.text.startswith("We conceded after a cut-back on our right")
    assert "Weak spot" in [remark.label for remark in bench.remarks]


def test_a_benchs_digest_has_its_goals_those_against_and_the_loss_that_cost_most():
    game = playscribe.explain(team="Cedar")
    assert game.summary.startswith("We lost 1-2 to Alder. We lined up")
    assert {2, 26, 27, 37} <= {episode.id for episode in game.episodes}


def test_depth_runs_from_the_outcome_alone_to_every_action():
    brief, normal, detail = (
        playscribe.explain(episode=27, **each).episodes[0] for each in ({"brief": True}, {}, {"detail": True})
    )
    assert (len(brief.sentences), brief.remarks, "11 scored" in brief.text) == (2, (), True)
    assert len(brief.text) < len(normal.text) < len(detail.text)
    starts = {each.start for sentence in detail.sentences for each in sentence.evidence}
    assert all(any(start <= action.time for start in starts) for action in detail.actions)
    assert not [
        each for sentence in detail.sentences for each in sentence.evidence if each.claim == "passes.took"
    ]


def test_following_a_player_tells_each_of_his_touches():
    game = playscribe.explain(team="Alder", player="7")
    assert re.match(r"We beat Cedar 2-1. Our 7 completed \d+ of \d+ passes", game.summary)
    for episode in game.episodes:
        named = {
            (who.team, who.player)
            for s in episode.sentences
            for each in s.evidence
            for who in each.players.values()
        }
        assert ("Alder", "7") in named or episode.team != "Alder"
    with pytest.raises(playscribe.PlayscribeError, match="no player is called `77`; the players are 1, 2"):
        playscribe.explain(player="77")


def test_an_unsure_intention_is_worded_as_unsure(sample):
    doing = [
        (s, each)
        for e in sample.episodes
        for s in e.sentences
        for each in s.evidence
        if each.claim.startswith("doing")
    ]
    unsure = [sentence.text for sentence, each in doing if each.figures["probability"] < 0.75]
    assert unsure
    assert all(re.search("apparently|seemingly", text) for text in unsure)


def test_no_rating_is_told_in_a_league_that_the_model_does_not_know(tmp_path):
    rows = [
        (time, team, player, *(0.38 * each for each in (x, 0.7 * y)))
        for time, team, player, x, y in goal_game().rows()
    ]
    path = tmp_path / "futsal.csv"
    path.write_text("time,team,player,x,y\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    game = playscribe.explain(path, league="futsal", all=True, detail=True)
    claims = {each.claim for e in game.episodes for s in (*e.sentences, *e.remarks) for each in s.evidence}
    assert "shot.goal" in claims
    assert not [claim for claim in claims if re.match("rise.(threat|chance)|advantage|rank|rated", claim)]


def test_a_users_play_and_its_possessives_are_told_from_either_bench(tmp_path):
    (tmp_path / "a.play").write_text(
        'play p "Arrow":\n  roles a, b\n  step s: a passes to b\n'
        '  say "The ball from {a} split {team}\'s lines for {b}."'
    )
    game = shoot(Game("a6", a9=(38, 5)).kick("a9", 2).wait(0.5))
    assert "he ball from 6 split our lines for 9" in told(game, tmp_path, playbook=tmp_path, team="Ash").text
    assert (
        "from their 6 split Ash's lines for their 9"
        in told(game, tmp_path, playbook=tmp_path, team="Beech").text
    )


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Virgil van Dijk", "van Dijk"),
        ("Thomas Müller", "Müller"),
        ("Alisson", "Alisson"),
        ("Player a9", "Player a9"),
    ],
)
def test_a_second_mention_is_by_surname(name, short):
    assert surname(name) == short


def test_evidence_is_in_the_json_and_under_the_option(run):
    arguments = "explain", "--episode", 27
    [episode] = json.loads(run(*arguments, "--json").stdout)["episodes"]
    [shot] = [each for each in episode["sentences"][-1]["evidence"] if each["claim"] == "shot.goal"]
    assert shot["players"] == {"player": {"team": "Alder", "player": "11"}}
    assert (
        f"(frames {shot['frames'][0]}-{shot['frames'][1]}) shot.goal, player Alder 11"
        in run(*arguments, "--evidence").stdout
    )


def test_the_output_is_the_same_on_every_run_and_fits_two_screens(run, monkeypatch):
    outputs = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(run("explain", "--all").stdout)
    assert len(outputs) == 1
    assert sum(len(line) // 100 + 1 for line in str(playscribe.explain()).splitlines()) <= 80


def test_markdown_keeps_names_as_text(run, tmp_path):
    path = tmp_path / "odd.rcg"
    path.write_text(goal_game().rcg(teams=("<b>*x*</b>", "[y]_#")))
    page = run("explain", path, "--markdown", "--evidence").stdout
    assert page.startswith(r"# \<b\>\*x\*\</b\> 1-0 \[y\]\_\#")
    assert "\n## Episode 1" in page
    assert not re.search(r"(?<!\\)[<\[]", page)


def test_the_sketch_draws_the_ball_where_it_went(tmp_path):
    log = shoot(Game("a9", a9=(10, 28), a11=(40, 0)).kick("a11", 2)).save(tmp_path)
    rows = [
        row for row in str(playscribe.explain(log).shown(sketch=True)).splitlines() if row[:1] in "│┃" and row
    ]
    assert (len(rows), "9" in rows[1], bool(re.search(r"11\*+", "".join(rows[6:8])))) == (15, True, True)
