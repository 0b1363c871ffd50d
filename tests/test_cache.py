"""The cache is only ever a short cut."""

import os

import pytest
from scripted import goal_game
from sources import saved, skillcorner

import playscribe
from engine import cache
from engine.readers.rcss import text
from perception import perceive
from playbook import matcher

LOG = goal_game().rcg()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYSCRIBE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def told(log, **options):
    return playscribe.explain(log, all=True, **options).to_json()


def test_a_second_look_neither_parses_nor_runs_the_model_and_says_the_same(folder, tmp_path, monkeypatch):
    path = saved(tmp_path, LOG)
    first = told(path)
    monkeypatch.setattr(text, "read", None)
    monkeypatch.setattr(perceive, "run_windows", None)
    assert told(path) == first
    assert playscribe.explain(path.rename(tmp_path / "renamed")).score == (1, 0)


def test_the_result_is_the_same_with_the_cache_off(folder, tmp_path, monkeypatch):
    path = saved(tmp_path, goal_game().table())
    monkeypatch.setenv("PLAYSCRIBE_CACHE", "off")
    monkeypatch.chdir(tmp_path)
    uncached = told(path)
    assert list(tmp_path.iterdir()) == [path]
    monkeypatch.setenv("PLAYSCRIBE_CACHE", str(folder))
    assert told(path) == told(path) == uncached


def test_a_change_that_keeps_a_files_size_and_date_is_seen(folder, tmp_path):
    path = saved(tmp_path, LOG)
    before = path.stat()
    told(path)
    saved(tmp_path, LOG.replace("Ash", "Elm"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert playscribe.explain(path).teams[0] == "Elm"


def test_every_file_of_a_log_and_every_option_counts(folder, tmp_path):
    told(skillcorner(goal_game(), tmp_path))
    saved(tmp_path, (tmp_path / "match.json").read_text().replace("Ash", "Elm"), "match.json")
    plain, flipped = (playscribe.explain(tmp_path, episode=1, flip_y=flip) for flip in (False, True))
    assert plain.teams[0] == "Elm"
    assert plain.episodes[0].actions[-1].y == -flipped.episodes[0].actions[-1].y == 6


def test_a_log_that_grows_while_it_is_read_is_not_kept_under_its_old_content(folder, tmp_path, monkeypatch):
    start, read = LOG[: LOG.index("(show 50 ")], text.read
    path = saved(tmp_path, start)
    with monkeypatch.context() as patch:
        patch.setattr(text, "read", lambda *arguments: saved(tmp_path, LOG) and read(*arguments))
        told(path)
    assert playscribe.explain(saved(tmp_path, start)).score == (0, 0)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes(byte ^ 64 for byte in data[5000:5004]) + data[5004:],
    ],
    ids=["empty", "half-written", "flipped bits"],
)
def test_a_damaged_entry_changes_nothing_and_is_mended(folder, tmp_path, damage):
    path = saved(tmp_path, LOG)
    first = told(path)
    entries = {entry: entry.read_bytes() for entry in folder.iterdir()}
    assert len(entries) == 3
    for entry, data in entries.items():
        entry.write_bytes(damage(data))
    assert told(path) == first
    assert {entry: entry.read_bytes() for entry in folder.iterdir()} == entries


def test_a_cache_that_cannot_be_written_is_done_without(folder, tmp_path):
    folder.write_text("a file is in the way")
    assert playscribe.explain(saved(tmp_path, LOG)).score == (1, 0)


def test_old_entries_make_room_and_other_files_are_left_alone(folder, tmp_path, monkeypatch):
    told(saved(tmp_path, LOG))
    size = sum(entry.stat().st_size for entry in folder.iterdir())
    saved(folder, bytes(2 * size), "notes.txt")
    monkeypatch.setattr(cache, "MAX_BYTES", size + 100)
    told(saved(tmp_path, LOG.replace("Ash", "Elm")))
    assert len(list(folder.iterdir())) == 4
    assert (folder / "notes.txt").exists()


def test_an_edited_playbook_is_searched_only_for_what_changed(folder, tmp_path, monkeypatch):
    path, own = saved(tmp_path, LOG), tmp_path / "own.play"
    own.write_text("play own:\n    roles a\n    step s: a shoots\n")
    playscribe.match(path, playbook=own)
    own.write_text("play own:\n    roles a, b\n    step s: a passes to b\n")
    searched, search = [], matcher.find_play
    monkeypatch.setattr(
        matcher, "find_play", lambda board, play: searched.append(play.name) or search(board, play)
    )
    edited = playscribe.match(path, playbook=own)
    assert searched == ["own"]
    monkeypatch.setenv("PLAYSCRIBE_CACHE", "off")
    assert edited == playscribe.match(path, playbook=own)
