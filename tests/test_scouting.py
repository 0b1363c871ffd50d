"""`scout`, `compare` and `predict`, and folders of many logs."""

import gzip
import json
import lzma
import os
import shutil
import signal
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from planted import Planter

import playscribe
from playscribe import PlayscribeError


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for seed in range(4):
        Planter(seed).play(150).save(folder, f"game{seed}")
    return folder


@pytest.fixture(scope="module")
def report():
    return playscribe.scout(team="alder")


def test_the_report_agrees_with_the_episodes(report, sample):
    own = [episode for episode in sample.episodes if episode.team == "Alder"]
    assert (report.team, report.formation) == ("Alder", "4-3-3")
    assert report.results == {"won": 1, "drawn": 0, "lost": 0, "scored": 2, "conceded": 1}
    restarts = Counter(e.opening for e in own if e.opening not in ("turnover", "open_play"))
    assert {each.subject: each.sample for each in report.set_pieces} == restarts
    passes = Counter(
        (a.player, a.to) for e in own for a in e.actions if a.team == "Alder" and a.kind == "pass" and a.to
    )
    assert {(link.passer, link.receiver): link.passes for link in report.passing_network} == passes
    plays = Counter(each.play for each in playscribe.match(team="Alder").sightings if each.team == "Alder")
    assert {play.play: play.count for play in report.plays} == plays
    assert report.ratios[0].figures["goal"] == round(2 / len(own), 3)


def test_each_claim_has_its_sample_and_its_episodes(report, sample):
    claims = [*report.set_pieces, *report.key_players, *report.pressing, *report.weak_spots, *report.advice]
    assert len(claims) > 12
    for claim in claims:
        assert claim.thin == (claim.sample < 10)
        assert ("A thin sample" in str(claim)) == claim.thin
        assert claim.episodes
        for example in claim.episodes:
            episode = sample.episodes[example.episode - 1]
            assert episode.start - 0.1 <= example.time <= episode.end + 0.1
    assert str(report).rstrip().endswith(report.advice[-1].as_advice())


def test_a_real_folder_counts_each_game_once_and_skips_a_bad_file(games, run, tmp_path):
    folder = shutil.copytree(games, tmp_path / "logs")
    (folder / "old").mkdir()
    (folder / "old" / "copy.rcg.gz").write_bytes(gzip.compress((folder / "game0.rcg").read_bytes()))
    (folder / "game1.rcl").write_text("0,0\t(referee kick_off_l)\n")
    (folder / "notes.txt").write_text("They like the left.\n")
    (folder / "broken.rcg.gz").write_bytes(b"\x1f\x8b nonsense")
    (folder / "cut.csv.xz").write_bytes(lzma.compress(b"time,team,player,x,y\n" * 99)[:40])
    (folder / "a-part.rcg").write_text("".join((folder / "game2.rcg").read_text().splitlines(True)[:700]))
    done = run("scout", folder, "--team", "ASH", "--json")
    assert (done.returncode, json.loads(done.stdout)["games"]) == (3, 4)
    assert "broken.rcg.gz" in done.stderr
    assert "cut.csv.xz" in done.stderr
    assert len(playscribe.episodes(folder).episodes) == len(playscribe.episodes(games).episodes)
    assert "Traceback" not in done.stderr
    assert json.loads(done.stdout)["ratios"][0]["text"] == playscribe.scout(games, team="Ash").ratios[0].text


def test_a_games_table_in_another_folder_is_the_same_game(shared, tmp_path):
    log = shared / "data/rcss2d/real/HELIOS2024_4-vs-RoboCIn_1.rcg.gz"
    table = shutil.copy(log.with_name("HELIOS2024_4-vs-RoboCIn_1.tracking.csv.xz"), tmp_path)
    assert playscribe.scout(table, log, team="helios").games == 1


def test_a_pattern_and_a_team_with_several_names(games, tmp_path):
    for year, log in zip((2018, 2024), games.iterdir(), strict=False):
        (tmp_path / log.name).write_text(log.read_text().replace("Ash", f"ASH{year}"))
    found = playscribe.scout(str(tmp_path / "*.rcg"), team="Ash")
    assert (found.games, found.seasons) == (2, ("2018", "2024"))
    assert playscribe.scout(tmp_path, team="ash2024").games == 1
    assert playscribe.compare(tmp_path, team="ash2018", with_team="ash2024").teams == ("ASH2018", "ASH2024")


def test_an_unknown_team_lists_those_present(games):
    with pytest.raises(PlayscribeError, match="the teams are Ash, Beech"):
        playscribe.scout(games, team="Oak")


def test_a_changed_log_is_read_again(games, tmp_path):
    log = shutil.copy(games / "game0.rcg", tmp_path)
    playscribe.scout(log, team="Ash")
    shutil.copy(games / "game1.rcg", log)
    assert playscribe.scout(log, team="Ash").passing_network == (
        playscribe.scout(games / "game1.rcg", team="Ash").passing_network
    )


def test_compare_reports_no_noise(games, run):
    logs = sorted(games.iterdir())
    done = run("compare", *logs[:2], "--team", "Beech", "--with", *logs[2:], "--json")
    assert (json.loads(done.stdout)["games"], json.loads(done.stdout)["changes"]) == ([2, 2], [])


def test_compare_tells_real_teams_apart(shared):
    logs = sorted((shared / "data/rcss2d/played").glob("*Alder*Cedar*.rcg.xz"))
    logs += sorted((shared / "data/rcss2d/played").glob("*Cedar*Alder*.rcg.xz"))
    found = playscribe.compare(*logs, team="Alder", with_team="Cedar")
    assert (found.changes[0].first, found.changes[0].second) == ("4-3-3", "4-4-2")
    assert found.shared_plays


def test_predictions_follow_the_situation(games, tmp_path):
    (tmp_path / "own.play").write_text(
        "play ours:\n    roles a\n    when corner\n    step s: a kicks the ball\n"
    )
    corner = playscribe.predict(games, team="Ash", situation="corner", playbook=tmp_path, library=False)
    assert sum(each.probability for each in corner.plays) == pytest.approx(1, abs=0.02)
    likeliest = next(each for each in corner.plays if each.play)
    assert likeliest.probability > 3 * likeliest.overall
    assert corner.log_loss < corner.overall_log_loss


def test_similar_moments_are_the_same_routine_in_other_games(games):
    planted = [Planter(seed).play(150).planted for seed in range(4)]
    name, start = next(each for each in planted[0] if each[0] != "corner" and each[0] != "throw-in")
    similar = playscribe.predict(games, team="Ash", moment=games / "game0.rcg", at=start).similar
    assert [each.distance for each in similar] == sorted(each.distance for each in similar)
    assert not any("game0" in each.log for each in similar)
    assert any(
        n == name and abs(t - each.time) < 1 for each in similar for n, t in planted[int(each.log[-5])]
    )


def test_a_cluster_survives_the_loss_of_a_worker(games, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    expected = playscribe.predict(games, team="Ash", situation="corner")
    monkeypatch.setenv("PLAYSCRIBE_CACHE", "off")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        victim, killed = next(iter(cluster.workers.values())), []

        def kill_when_busy():
            while not cluster.scheduler.workers[victim.worker_address].processing:
                time.sleep(0.01)
            killed.append(victim.process.process.pid)
            os.kill(killed[0], signal.SIGKILL)

        threading.Thread(target=kill_when_busy, daemon=True).start()
        found = playscribe.predict(games, team="Ash", situation="corner", scheduler=cluster.scheduler_address)
    assert killed
    assert found == expected


def test_a_zone_counts_all_its_kicks_and_not_only_those_near_its_middle(tmp_path):
    (tmp_path / "w.play").write_text("zone everywhere = x 0%..100%\n")
    anywhere = playscribe.predict(team="Alder", situation="open_play")
    assert playscribe.predict(team="Alder", zone="everywhere", playbook=tmp_path).plays == anywhere.plays


def test_age_groups_are_not_one_team_and_dotted_names_stay_whole(tmp_path):
    for seed, team in enumerate(("Ash-U17", "Ash-U19")):
        log = Planter(seed).play(60).save(tmp_path, f"2026.03.0{seed + 1}")
        log.write_text(log.read_text().replace("Ash", team))
    [play] = playscribe.discover(log, episode=1, into=tmp_path / "plays").plays
    assert "2026.03.02 #" in str(playscribe.scout(tmp_path, team="Ash-U19"))
    assert Path(play.path).is_relative_to(tmp_path / "plays/ash_u19")
