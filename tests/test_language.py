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
        ("Starter feeds", "Starter fedds", "not a known sentence; did you mean `feeds`?"),
        ("a passes to b", "a pases to b", "line 4: `a pases to b` is not a known sentence"),
        ("in flank", "in flnak", "line 10: the zone `flnak` is not defined; did you mean `flank`?"),
        (
            "is in flank",
            "tries to run_dep",
            "line 10: `run_dep` is no known intention; did you mean `run_deep`?",
        ),
        ("is in flank", "is within 3 s of Starter", "line 10: `3 s` is not a distance"),
        ("    say", "    step s within 3 m:\n        winger shoots\n    say", "line 11: `3 m` is not a time"),
        (
            "step feed:",
            "step feed",
            "line 8: expected `:`, a number, `after`, `during`, `for` or `within`, found the end of the line",
        ),
        ("step feed:", "stpe feed:", "`stpe` does not belong here; did you mean `step`?"),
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
            "line 3: `a feeds b` says what is done with the ball, so it must be a skill or a tactic",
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
        ("is in flank", "is in the flank", "a zone has no `the`"),
        ("is in flank", "is at most 3 m from Starter", "write `is within 3 m of`"),
        ("    step", "    when not corner\n    step", "a restart cannot be negated"),
        ("    step", "    when corner, kick_in\n    step", "join these with `or`"),
        ("    say", "    step s within 3 s: winger does not shoot\n    say", "it needs a length"),
        ("    say", "    fails when winger does not shoot\n    say", "this holds at once"),
        ("is in flank", "is in ball", "line 10: the zone `ball` is not defined"),
        ("is in flank", "is within 3 m of ball", "did you mean `the ball`?"),
        ("is in flank", "is within 3 m of flank", "`flank` is a zone"),
        ("is in flank", "is within 1,5 m of Starter", "write a decimal with a point"),
        ("is in flank", "plays as wingr", "did you mean `winger`?"),
        ("winger is in flank", "the speed of winger is above 3 m", "takes a figure like `2 m/s`"),
        ("winger is in flank", "at least 2.5 opponents are in flank", "`2.5` is not a count"),
        ("0%..30%", "0..30", "needs a unit of length"),
        ("    step", "    leagues futsall\n    step", "did you mean `futsal`?"),
        ("    step", "    when corner or their penalty\n    step", "begins with our ball or with theirs"),
        ("step feed:", "step feed after feed:", "must be a step above this one"),
        ("step feed:", "step feed for 2 s:", "`for` says how long states hold"),
        ("step feed:", "or step feed:", "`or` needs a step before it"),
        (
            "zone flank",
            "zone flank = x 0%..1%\nzone flank",
            "line 2: there is already a zone or spot `flank`",
        ),
        ("zone flank", "zone one = two\nzone two = one\nzone flank", "`one` is defined in terms of itself"),
        (
            "tactic a feeds b",
            "tactic a passes to b:\n    a crosses to b\ntactic a feeds b",
            "is already defined",
        ),
        ("zone flank", 'use "wrds"\nzone flank', "line 1: there is no file `wrds.play`"),
        ("zone flank", 'use "mine.play"\nzone flank', "line 1: this is a cycle"),
        ("zone flank", 'intention p tries to press "x"\nzone flank', "there is already an intention `press`"),
        ("is in flank", "is in flank!", "line 10: `!` does not belong here"),
    ],
)
def test_a_mistake_is_told_in_the_authors_terms(find, old, new, message):
    with pytest.raises(playscribe.PlayscribeError, match=r"mine\.play, line") as refusal:
        find(PLAY.replace(old, new))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("winger is in own_third\nwinger is in final_third", "rules out `winger is in own_third`"),
        ("winger is unmarked\nwinger is not unmarked", "rules out"),
        ("winger is ahead of Starter\nStarter is ahead of winger", "rules out"),
        ("winger is within 3 m of Starter\nStarter is at least 9 m from winger", "rules out"),
        ("Starter shoots", "rules out `Starter feeds winger"),
        ("winger is the keeper\nStarter is the keeper", "`winger` is the keeper"),
        ("at least 12 opponents are in box", "no team has more than 11"),
        ("winger runs forward\nwinger runs back", "rules out"),
        ("winger has the ball\nStarter has the ball", "rules out"),
        ("at least 3 opponents are in box\nno opponent is in final_third", "rules out"),
        ("winger is unmarked\nan opponent is within 1 stride of winger", "rules out"),
        ("winger is in box\nwinger is not in final_third", "rules out"),
        ("our threat is above 2", "a rating is at most 1"),
        ("winger tries to press", "we have the ball at this point"),
        ("then an opponent shoots", "somebody loses it must come first"),
        ("then winger scores\nthen winger shoots", "play has stopped"),
        ("then winger moves at least 3 m", "a single moment"),
    ],
)
def test_what_can_never_hold_is_a_mistake(find, lines, reason):
    with pytest.raises(playscribe.PlayscribeError, match="this can never hold") as refusal:
        find(PLAY.replace("winger is in flank", lines.replace("\n", "\n        ")))
    assert reason in str(refusal.value)


def test_use_brings_a_files_words_and_not_its_plays(find, tmp_path):
    words, play = PLAY.split("play ", 1)
    (tmp_path / "common.play").write_text(words + "play " + play.replace("out_wide", "other"))
    assert find('use "../common.play"\nplay ' + play) == [("out_wide", "6", "9")]


def test_a_definition_can_take_zones_and_distances(find):
    words = "condition p stands in z within d of q:\n    p is in z\n    p is within d of q\n"
    uses = (
        PLAY.replace("is in flank", f"stands in flank within {metres} m of Starter") for metres in (40, 10)
    )
    assert [len(find(words + use)) for use in uses] == [1, 0]


def test_an_intention_is_defined_in_sentences_or_else_the_model_must_tag_it(find):
    play = PLAY.replace("is in flank", "tries to hug_line")
    assert find('intention p tries to hug_line "hugging the line":\n    p is in y 0%..20%\n' + play)
    with pytest.raises(playscribe.PlayscribeError, match="this model does not tag `hug_line`"):
        find('intention p tries to hug_line "hugging the line"\n' + play)


def test_definitions_that_multiply_are_refused_quickly(find):
    levels = [f"condition p is w{n + 1}:\n    p is w{n}\n    p is w{n}\n" for n in range(40)]
    with pytest.raises(playscribe.PlayscribeError, match="over the limit of 64 clauses"):
        find("condition p is w0:\n    p is in box\n" + "".join(levels))


TOKENS = re.findall(
    r"\n *|\S+| ", "".join(path.read_text() for path in sorted(LIBRARY.rglob("[st]*[sn]s.play")))
)


@settings(max_examples=150)
@given(at=st.integers(0, len(TOKENS) - 1), other=st.sampled_from(["", *sorted(set(TOKENS))]))
def test_a_mangled_file_loads_or_is_refused_with_its_line(tmp_path_factory, at, other):
    path = tmp_path_factory.mktemp("mangled") / "mine.play"
    path.write_text("".join([*TOKENS[:at], other, *TOKENS[at + 1 :]]))
    try:
        outcome = f"{len(load_playbook([path], library=False).plays)} plays"
    except playscribe.PlayscribeError as refusal:
        outcome = str(refusal)
    assert re.search(r"mine\.play, line \d+: |^\d+ plays$", outcome)


def test_the_language_sketch_parses_and_matches(shared):
    found = playscribe.match(
        shared / "data/rcss2d/real/2012final.rcg.xz", playbook=shared / "language-sketch.play", library=False
    )
    assert {"one_two", "short_corner"} <= {sighting.play for sighting in found.sightings}
