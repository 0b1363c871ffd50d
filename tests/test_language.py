"""Writing plays, and being told what is wrong with them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import Game

import playscribe
from playbook.loading import LIBRARY, load_playbook

PLAY = """\
zone flank = y 0%..30%   # a comment

tactic a feeds b:
    a passes to b

play out_wide "Out wide":
    roles Starter, winger
    step feed:
        Starter feeds winger
        winger is in flank
    say "{Starter} fed {winger}"
"""


@pytest.fixture
def find(tmp_path):
    log = Game("a6").kick("a9", 1.5).wait(1).save(tmp_path)

    def sightings(text, **others):
        folder = tmp_path / "plays"
        folder.mkdir(exist_ok=True)
        for name, content in {"mine": text, **others}.items():
            (folder / f"{name}.play").write_bytes(content.encode())
        return [
            (s.play.lower(), *s.roles.values())
            for s in playscribe.match(log, playbook=folder, library=False).sightings
        ]

    return sightings


@pytest.mark.parametrize(
    "text",
    [PLAY, "\ufeff" + PLAY.replace("\n", "\r\n"), PLAY.replace("    ", "\t"), PLAY.upper(), PLAY.rstrip(),
     PLAY.replace("\n", "  \n\n  # note\n"), "\n\n" + PLAY.replace("    ", "  ")],
    ids=["plain", "Windows", "tabs", "capitals", "no last line end", "comments and blanks", "two spaces"],
)  # fmt: skip
def test_a_play_reads_the_same_however_it_is_typed(find, text):
    assert find(text) == [("out_wide", "6", "9")]


def test_a_file_can_use_the_words_of_its_neighbours_and_of_the_library(find):
    words, play = PLAY.split("play ", 1)
    assert find("play " + play.replace("is in flank", "is in flank\n        winger is unmarked"), words=words)


def test_a_files_own_word_comes_before_the_librarys(find):
    assert find(PLAY.replace("flank", "box")) == [("out_wide", "6", "9")]


def test_a_users_play_replaces_the_librarys_of_the_same_name(tmp_path):
    (tmp_path / "mine.play").write_text(PLAY.replace("out_wide", "one_two"))
    plays = load_playbook([tmp_path]).plays
    assert [play.title for play in plays if play.name == "one_two"] == ["Out wide"]
    assert len(plays) == len(load_playbook().plays)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("feeds winger", "feeds wingr", "line 9: role `wingr` is not declared; did you mean `winger`?"),
        ("Starter feeds", "Starter fedds", "not a known sentence; did you mean `ROLE feeds ROLE`?"),
        ("a passes to b", "a pases to b", "line 4: `a pases to b` is not a known sentence"),
        ("in flank", "in flnak", "line 10: the zone `flnak` is not defined; did you mean `flank`?"),
        (
            "is in flank",
            "tries to run_dep",
            "line 10: `run_dep` is not an intention; did you mean `run_deep`?",
        ),
        ("is in flank", "is within 3 s of Starter", "line 10: `3 s` is not a distance"),
        ("    say", "    step s within 3 m:\n        winger shoots\n    say", "line 11: `3 m` is not a time"),
        ("step feed:", "step feed", "line 8: expected `:` or `within`, found the end of the line"),
        ("step feed:", "stpe feed:", "found `stpe`; did you mean `step`?"),
        ("step feed:", "maybe step feed:", "line 6: `out_wide` needs a step that is not `maybe`"),
        (
            "    step",
            "    when conrer\n    step",
            "line 8: `when` does not know `conrer`; did you mean `corner`?",
        ),
        ("        winger is", "      winger is", "line 10: the indentation matches none of the lines above"),
        ("0%..30%", "30%..0%", "line 1: a range must run upwards"),
        ("{winger}", "{wing}", "line 11: role `wing` is not declared"),
        ("Starter, winger", "Starter, winger, starter", "line 7: there is already a role `Starter`"),
        ("Starter, winger", "Starter, winger, spare", "line 7: role `spare` is not used in any step"),
        (
            "tactic a",
            "condition a",
            "line 3: `a feeds b` says what is done with the ball, so it must be a tactic",
        ),
        ("a passes to b", "a feeds b", "line 3: `a feeds b` is defined in terms of itself"),
        ("a passes to b", "then a passes to b", "line 4: `then` needs a line before it"),
        (
            "Starter feeds winger",
            "winger passes to winger",
            "line 9: `winger passes to winger` needs two different roles",
        ),
        ("step feed:", "step feed within 3 s:", "line 8: the first step has no step before it"),
        ("tactic a feeds b", "tactic a feeds a b", "line 3: there is already a player `a`"),
        ("is in flank", "is in flank!", "line 10: `!` does not belong here"),
    ],
)
def test_a_mistake_is_told_in_the_authors_terms(find, old, new, message):
    with pytest.raises(playscribe.PlayscribeError, match=r"mine\.play, line") as refusal:
        find(PLAY.replace(old, new))
    assert message in str(refusal.value)


def test_definitions_that_multiply_are_refused_quickly(find):
    levels = [f"condition p is w{n + 1}:\n    p is w{n}\n    p is w{n}\n" for n in range(40)]
    with pytest.raises(playscribe.PlayscribeError, match="over the limit of 64 clauses"):
        find("condition p is w0:\n    p is in box\n" + "".join(levels))


TOKENS = re.findall(r"\n *|\S+| ", "".join(path.read_text() for path in sorted(LIBRARY.glob("[wf]*.play"))))


@settings(max_examples=150)
@given(at=st.integers(0, len(TOKENS) - 1), other=st.sampled_from(["", *sorted(set(TOKENS))]))
def test_a_mangled_file_loads_or_is_refused_with_its_line(tmp_path_factory, at, other):
    path = tmp_path_factory.mktemp("mangled") / "mine.play"
    path.write_text("".join([*TOKENS[:at], other, *TOKENS[at + 1 :]]))
    try:
        outcome = f"{len(load_playbook([path]).plays)} plays"
    except playscribe.PlayscribeError as refusal:
        outcome = str(refusal)
    assert re.search(r"mine\.play, line \d+: |^\d+ plays$", outcome)


def test_the_language_sketch_parses_and_matches(shared):
    found = playscribe.match(
        shared / "data/rcss2d/real/2012final.rcg.xz", playbook=shared / "language-sketch.play", library=False
    )
    assert {"one_two", "short_corner"} <= {sighting.play for sighting in found.sightings}
