"""The store, with files that users wrote or moved themselves."""

import pytest
from filelock import FileLock

import playscribe
from playscribe import PlayscribeError, Store

PLAY = "play {}:\n    roles a, b\n    step one:\n        a passes to b\n{}\n"
ZONE = "zone pocket = x 60%..80%, y 20%..40%\n"


@pytest.fixture
def write(tmp_path):
    (tmp_path / "store.toml").write_text("format = 1\n")

    def written(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def test_a_title_in_curly_quotes_is_replaced(write, tmp_path):
    write("ash/2026/candidates/p.play", PLAY.format("p “Old”", "").replace(":", ":  # ours", 1))
    Store(tmp_path).rename("p", "q", title="New")
    assert (tmp_path / "ash/2026/candidates/q.play").read_text().startswith('play q "New":  # ours\n')


def test_a_users_own_file_stays_beside_the_words_that_it_uses(write, tmp_path):
    write("w.play", ZONE)
    write("p.play", 'use "w"\n' + PLAY.format("p", "        b is in pocket"))
    Store(tmp_path).rename("p", "q")
    assert Store(tmp_path).accept("q").plays[0].path == str(tmp_path / "q.play")
    assert playscribe.check(tmp_path).plays == ("q",)


def test_a_stored_play_has_the_words_of_the_other_files(write, tmp_path):
    write("w.play", ZONE)
    write("alder/undated/candidates/p.play", PLAY.format("p", "        b is in pocket"))
    assert Store(tmp_path).accept("p").plays[0].status == "verified"
    assert playscribe.discover(team="Alder", into=tmp_path).games == 1


def test_a_play_is_not_moved_away_from_a_file_that_it_uses(write, tmp_path):
    write("ash/2026/candidates/w.play", ZONE)
    play = write("ash/2026/candidates/p.play", 'use "w"\n' + PLAY.format("p", "        b is in pocket"))
    with pytest.raises(PlayscribeError, match=r"there is no file `w\.play`"):
        Store(tmp_path).accept("p")
    assert play.exists()


def test_editors_copies_and_a_file_dragged_to_rejected_are_not_matched(write, tmp_path):
    write("p.play", PLAY.format("p", ""))
    write(".ipynb_checkpoints/p-checkpoint.play", PLAY.format("p", ""))
    write("ash/2026/rejected/r.play", PLAY.format("r", ""))
    assert playscribe.check(tmp_path).plays == ("p",)
    assert {each.play: each.status for each in Store(tmp_path).list().plays} == {
        "p": "verified",
        "r": "rejected",
    }


def test_a_merged_play_is_never_narrower_than_either(write, tmp_path):
    def limited(name, low, high, timeout):
        span = f"x {low}%..{high}%"
        lines = [f"        a is not in {span}", f"        b is in {span}", f"    aborts when a is in {span}"]
        return PLAY.format(name, "\n".join([*lines, f"    timeout {timeout} s"]))

    kept = write("ash/2026/candidates/p.play", limited("p", 0, 20, 5))
    write("ash/2026/candidates/q.play", limited("q", 60, 80, 6))
    Store(tmp_path).merge("p", "q")
    assert kept.read_text() == PLAY.format("p", "        b is in x 0%..80%\n    timeout 6 s")


def test_plays_whose_own_words_differ_are_not_merged(write, tmp_path):
    for name, zone in (("p", ZONE), ("q", ZONE.replace("60", "10"))):
        write(f"ash/2026/candidates/{name}.play", zone + PLAY.format(name, "        b is in pocket"))
    with pytest.raises(PlayscribeError, match="different words"):
        Store(tmp_path).merge("p", "q")


def test_a_rename_onto_another_file_changes_nothing(write, tmp_path):
    play = write("p.play", PLAY.format("p", ""))
    write("q.play", ZONE)
    with pytest.raises(PlayscribeError, match="already"):
        Store(tmp_path).rename("p", "q")
    assert play.read_text() == PLAY.format("p", "")


def test_it_is_listed_while_another_process_has_it(write, tmp_path):
    write("p.play", PLAY.format("p", ""))
    with FileLock(tmp_path / ".lock"):
        assert [each.play for each in Store(tmp_path).list().plays] == ["p"]
