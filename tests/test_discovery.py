"""Finding new plays, and the store that keeps them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from planted import ROUTINES, Planter, routine_scores

import playscribe
from playscribe import PlayscribeError, Store

SECONDS = 400


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    for seed in range(3):
        Planter(seed).play(SECONDS).save(folder, f"2026-07-0{seed + 1}")
    return folder


@pytest.fixture(scope="module")
def found(games, tmp_path_factory):
    root = tmp_path_factory.mktemp("store")
    return root, playscribe.discover(games, team="ash", into=root, library=False)


@pytest.fixture
def store(found, tmp_path):
    return shutil.copytree(found[0], tmp_path / "store")


def contents(root):
    return {path.relative_to(root): path.read_text() for path in root.rglob("[!.]*") if path.is_file()}


def path_of(root, name):
    [path] = [Path(each.path) for each in Store(root).list().plays if each.play == name]
    return path


def test_planted_routines_are_found_again_in_a_fresh_game(found, tmp_path):
    fresh = Planter(7).play(900)
    sightings = playscribe.match(fresh.save(tmp_path, "fresh"), playbook=found[0], library=False).sightings
    scores = routine_scores([(fresh.planted, sightings)])
    assert scores.keys() == ROUTINES.keys()
    assert sum(score >= 0.85 for score in scores.values()) >= 4, scores
    assert len(found[1].plays) <= len(ROUTINES) + 2


def test_random_play_yields_next_to_nothing(tmp_path):
    logs = [Planter(seed).play(SECONDS, routines=False).save(tmp_path, str(seed)) for seed in (10, 11, 12)]
    assert len(playscribe.discover(*logs, team="Ash").plays) <= 1


def test_a_stored_play_is_checked_formatted_and_says_where_it_was_seen(found, run):
    root, result = found
    assert run("check", root).returncode == run("fmt", "--check", root).returncode == 0
    assert (root / "store.toml").read_text() == "format = 1\n"
    for play in result.plays:
        assert Path(play.path) == root / "ash" / "2026" / "candidates" / f"{play.play}.play"
        assert Path(play.path).read_text() == play.text
        assert play.text.startswith(f"# Ash, 2026: seen {play.count} times in 3 games")
        assert "#   2026-07-0" in play.text
        assert len(play.text.splitlines()) < 40


def test_what_the_playbook_covers_is_not_discovered(games, found):
    assert playscribe.discover(games, team="Ash", playbook=found[0], library=False).plays == ()


def test_running_again_keeps_every_decision(games, found, store):
    edited, accepted, rejected, renamed = (play.play for play in found[1].plays[:4])
    comments = found[1].plays[0].text.partition("play ash")[0]
    path_of(store, edited).write_text(f"{comments}play ours:\n    roles a\n    step s: a shoots\n")
    Store(store).accept(accepted)
    Store(store).reject(rejected)
    Store(store).rename(renamed, "sting", title='The "sting"')
    before = contents(store)
    again = playscribe.discover(games, team="ASH", into=store, library=False)
    assert (again.plays, contents(store)) == ((), before)
    statuses = {each.play: each.status for each in Store(store).list().plays}
    assert [statuses[name] for name in (accepted, rejected, "sting")] == [
        "verified",
        "rejected",
        "candidates",
    ]
    seen = {s.play: s.title for s in playscribe.match(games, playbook=store, library=False).sightings}
    assert rejected not in seen
    assert seen["sting"] == 'The "sting"'


def test_a_rejected_play_stays_away_in_another_season_and_edition(games, found, store, tmp_path):
    rejected = found[1].plays[0]
    Store(store).reject(rejected.play)
    logs = [tmp_path / log.name for log in sorted(games.iterdir())] + [
        Planter(3).play(SECONDS).save(tmp_path, "new")
    ]
    for log in logs:
        log.write_text(
            (games / log.name if (games / log.name).exists() else log).read_text().replace("Ash", "Ash2027")
        )
    later = playscribe.discover(*logs, team="Ash", into=store, season="2027", library=False).plays
    assert {Path(play.path).parent for play in later} == {store / "ash/2027/candidates"}
    assert rejected.title not in [play.title for play in later]
    assert playscribe.check(store).mistakes == ()


def test_the_same_logs_under_another_season_add_nothing(games, store):
    assert playscribe.discover(games, team="Ash", into=store, season="spring", library=False).plays == ()


def test_files_that_a_user_moved_copied_or_broke(found, store):
    moved, copied, broken = (path_of(store, play.play) for play in found[1].plays[:3])
    (moved.parent / "sorted").mkdir()
    moved.rename(moved.parent / "sorted" / moved.name)
    shutil.copy(copied, copied.with_name("copy.play"))
    broken.write_text(broken.read_text() + "    nonsense here\n")
    with pytest.raises(PlayscribeError, match="is in both"):
        Store(store).reject(copied.stem)
    with pytest.raises(PlayscribeError, match=broken.name):
        Store(store).accept(broken.stem)
    assert {each.status for each in Store(store).list().plays} == {"candidates"}
    assert Path(Store(store).accept(moved.stem).plays[0].path).parent == store / "ash/2026/verified"


def test_merging_widens_a_play_and_loses_neither(found, store):
    first = found[1].plays[0]
    twin = path_of(store, first.play).with_name("twin.play")
    twin.write_text(re.sub(r"x \d+%\.\.\d+%", "x 0%..100%", first.text.replace(first.play, "twin"), count=1))
    [merged] = Store(store).merge(first.play, "twin").plays
    assert "x 0%..100%" in Path(merged.path).read_text()
    shelved = {each.play for each in Store(store).list().plays if each.status == "rejected"}
    assert shelved == {"twin", f"{first.play}_before_merge"}
    other = next(play for play in found[1].plays if play.text.count("step") != first.text.count("step"))
    with pytest.raises(PlayscribeError, match="different steps"):
        Store(store).merge(first.play, other.play)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda store, names: store.accept("nothing_like_it"), "there is no play"),
        (lambda store, names: store.rename(names[0], names[1]), "already a play"),
        (lambda store, names: store.rename(names[0], "one_two"), "already a play"),
        (lambda store, names: store.rename(names[0], "../out"), "cannot name a play"),
        (lambda store, names: store.rename(names[0], "short--corner"), "cannot name a play"),
        (lambda store, names: store.rename(names[0], "fine", title="long " * 200), "a title has up to"),
        (lambda store, names: store.merge(names[0], names[0]), "two different plays"),
    ],
)
def test_a_refused_change_changes_nothing(found, store, change, message):
    before = contents(store)
    with pytest.raises(PlayscribeError, match=message):
        change(Store(store), [play.play for play in found[1].plays])
    assert contents(store) == before


def test_a_later_format_is_refused(store):
    (store / "store.toml").write_text("format = 2\n")
    with pytest.raises(PlayscribeError, match="format 2"):
        Store(store).list()


def test_two_processes_and_a_killed_one_leave_one_whole_store(games, found, tmp_path):
    program = Path(sys.executable).with_name("playscribe")
    command = [program, "discover", games, "--team", "Ash", "--into", tmp_path, "--no-library", "--json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as victim:
        while victim.poll() is None and not any(tmp_path.glob("ash/*/candidates/*.play")):
            pass
        victim.kill()
    kept = len(list(tmp_path.rglob("*.play")))
    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    added = [len(json.loads(each.communicate()[0])["plays"]) for each in both]
    assert kept + sum(added) == len(found[1].plays)
    assert contents(tmp_path) == contents(found[0])


@pytest.mark.parametrize("number", [1, 2, 9, 16, 27, 37, 44])
def test_an_episode_becomes_a_play_that_matches_it(number, tmp_path):
    [play] = playscribe.discover(episode=number, into=tmp_path).plays
    sightings = playscribe.match(playbook=tmp_path, library=False).sightings
    assert (play.play, number) in {(each.play, each.episode) for each in sightings}
    assert playscribe.discover(episode=number, into=tmp_path).plays == ()


def test_without_a_store_the_output_is_a_playbook(games, found, run, tmp_path):
    (tmp_path / "new.play").write_text(run("discover", games, "--team", "Ash", "--no-library").stdout)
    seen = playscribe.match(games, playbook=tmp_path, library=False).sightings
    assert {each.play for each in seen} == {play.play for play in found[1].plays}
