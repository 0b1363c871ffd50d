"""`check`, `fmt`, `import`, `match --why`, the totals, words from Python, and the editor's grammar."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import Game, shoot

import playscribe
from grammar import extensions
from grammar.lines import lark
from playbook.loading import LIBRARY, load_playbook

ROOT = Path(__file__).parent.parent
FAULTY = """\
zone flank = y 0%..130%

play wide "Wide"
    roles starter winger, spare
    when conrer
    step feed:
        starter pases to winger
        wingr is in bx
    stpe on within 2 m:
        winger shoots
    say "{startr} fed {winger}"

play wide:
    roles a
    step s:
        a is in flank
"""


def saved(folder, text, name="mine.play"):
    (folder / name).write_text(text)
    return folder / name


def test_check_reports_every_mistake_once_with_a_caret(run, tmp_path):
    result = run("check", saved(tmp_path, FAULTY).name, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "")
    assert [int(line) for line in re.findall(r"mine.play, line (\d+)", result.stdout)] == [
        1,
        3,
        4,
        5,
        7,
        8,
        8,
        9,
        11,
        13,
    ]
    assert "did you mean `passes`?\n    starter pases to winger\n            ^^^^^\n" in result.stdout


def test_match_refuses_a_faulty_playbook_with_the_same_report(run, tmp_path):
    result = run("match", "--playbook", saved(tmp_path, FAULTY))
    assert (result.returncode, result.stdout, result.stderr.count(", line ")) == (1, "", 10)


def test_check_needs_neither_the_model_nor_numpy(tmp_path):
    script = "import sys, playscribe; print(playscribe.check(sys.argv[1]), 'numpy' in sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script, LIBRARY / "finishing.play"], capture_output=True, text=True
    )
    assert re.fullmatch(r"No mistakes: \d+ plays in 1 file. False\n", result.stdout)


UNTIDY = """\
# top
ZONE   flank=y 0 % ..30%# why


\t
# about it
Play p  "A # b" :
\tRoles A ,b
  # before the step
\tSTEP s   3..4 TIMES within 2 Seconds: A passes to b
\t\tb is within 3m of x -5m,y 2 m from A
\t\t# last words
zone z = flank
"""
TIDY = """\
# top
zone flank = y 0%..30%  # why

# about it
play p "A # b":
    roles A, b
    # before the step
    step s 3..4 times within 2 s: A passes to b
        b is within 3 m of x -5 m, y 2 m from A
        # last words

zone z = flank
"""


def test_fmt_keeps_comments_and_the_files_permissions(run, tmp_path):
    path = saved(tmp_path, UNTIDY)
    path.chmod(0o640)
    assert (run("fmt", "--check", path).returncode, path.read_text()) == (1, UNTIDY)
    assert (run("fmt", tmp_path).returncode, path.read_text(), path.stat().st_mode & 0o777) == (
        0,
        TIDY,
        0o640,
    )
    assert run("fmt", "--check", path, LIBRARY).returncode == 0


def test_fmt_writes_nothing_if_a_file_cannot_be_read(tmp_path):
    path = saved(tmp_path, UNTIDY, "a.play")
    saved(tmp_path, FAULTY)
    with pytest.raises(playscribe.PlayscribeError, match=r"mine\.play, line 3"):
        playscribe.fmt(tmp_path)
    assert path.read_text() == UNTIDY


@settings(max_examples=40)
@given(st.data())
def test_fmt_is_idempotent_and_changes_no_meaning(tmp_path_factory, data):
    source = (LIBRARY / "transitions.play").read_text().splitlines()
    extras = st.sampled_from(["", "\n", "  # c", "\n#c", "\n\n      # c\n", " \t"])
    for index in data.draw(st.lists(st.integers(0, len(source) - 1), max_size=12)):
        source[index] += data.draw(extras)
    path = saved(
        tmp_path_factory.mktemp("fmt"), "\n".join(source).replace("    ", data.draw(st.sampled_from(" \t")))
    )
    before, comments = repr(load_playbook([path], library=False).plays), path.read_text().count("#")
    playscribe.fmt(path)
    assert (repr(load_playbook([path], library=False).plays), path.read_text().count("#")) == (
        before,
        comments,
    )
    assert not playscribe.fmt(path).changed


STP = """\
PLAY Feed "and" Shoot

APPLICABLE offense {ball_x_gt 0} windy
DONE aborted !offense
FIXEDROLES 1 2
OROLE 0 closest_to_ball

ROLE 1
	pass 1
	moonwalk 3
	none
ROLE 2
	position_for_pass { C { 1000 0 } 300 }
	shoot A
	none
ROLE 3
	mark 0 from_ball
	none
"""


def test_an_imported_play_is_found_and_says_what_it_left_out(run, tmp_path):
    result = run("import", saved(tmp_path, STP, "feed.ply"))
    assert re.findall(r"line (\d+): `(\w+)`", result.stderr) == [
        ("3", "windy"),
        ("5", "FIXEDROLES"),
        ("10", "moonwalk"),
        ("14", "A"),
    ]
    assert "# moonwalk 3: `moonwalk` is unknown" in result.stdout
    game = Game("a6", a6=(20, 0), a9=(38, 0), b6=(24, 8), a7=(26, 0)).kick("a9")
    [sighting] = playscribe.match(
        shoot(game).save(tmp_path), playbook=saved(tmp_path, result.stdout), library=False
    ).sightings
    assert (sighting.title, sighting.roles) == (
        'Feed "and" Shoot',
        {"passer": "6", "support": "9", "marker": "7"},
    )


def test_the_real_stp_plays_import_and_pass_check(shared, tmp_path):
    files = sorted(shared.glob("data/plays/*.ply"))
    imported = playscribe.import_stp(*files)
    path = saved(tmp_path, imported.text)
    assert (len(playscribe.check(path).plays), playscribe.fmt(path).changed) == (len(files), ())
    assert not [note for note in imported.notes if "no visible counterpart" not in note]


WORDS = re.findall(r"\s+|\S+", STP)


@settings(max_examples=100)
@given(
    at=st.integers(0, len(WORDS) - 1),
    other=st.sampled_from(["", "-9999", "our_kickoff", "defense", *sorted(set(WORDS))]),
)
def test_a_mangled_stp_play_is_refused_or_gives_a_play_that_can_be_read(tmp_path_factory, at, other):
    folder = tmp_path_factory.mktemp("stp")
    try:
        text = playscribe.import_stp(
            saved(folder, "".join([*WORDS[:at], other, *WORDS[at + 1 :]]), "x.ply")
        ).text
        complaints = [mistake.message for mistake in playscribe.check(saved(folder, text)).mistakes]
    except playscribe.PlayscribeError as refusal:
        complaints = [] if "x.ply" in str(refusal) else [str(refusal)]
    assert not [complaint for complaint in complaints if "can never hold" not in complaint]


GO = """\
play go:
    roles a, b
    when open_play
    step give:
        a passes to b
    step back within 1 s:
        b passes to a
        a is within 20 m of b
"""


@pytest.mark.parametrize(
    ("game", "verdict", "measured"),
    [
        (Game("a2").kick("a6").wait(0.5).kick("a2"), "matches, with a score of 0.9", "17.0 against 20.0 m"),
        (Game("a2").kick("a6").wait(2).kick("a2"), "`within 1 s` fails", "2 s"),
        (Game("a2").kick("a9").kick("a2"), "`a is within 20 m of b` fails", "33.3 against 20.0 m"),
        (Game("a2").kick("a6").kick("a7"), "in step `back`, `b passes to a` fails", "did not happen"),
        (Game("a2").wait(9), "in step `give`, `a passes to b` fails", "not reached"),
    ],
)
def test_why_shows_each_clause_with_what_was_measured(tmp_path, game, verdict, measured):
    answer = playscribe.why("go", game.wait(1).save(tmp_path), at="0:00", playbook=saved(tmp_path, GO))
    assert verdict in answer.verdict
    assert answer.matched is ("matches" in verdict)
    assert measured in [finding.measured for finding in answer.findings]


def test_why_agrees_with_match_on_the_sample():
    firsts = {each.play: each for each in reversed(playscribe.match().sightings)}
    for sighting in list(firsts.values())[::6]:
        answer = playscribe.why(sighting.play, at=int(sighting.start), team=sighting.team)
        assert answer.matched, answer.verdict


def test_totals_add_up_over_logs(tmp_path):
    logs = []
    for name, wing in (("one", "a9"), ("two", "a9"), ("three", "a10")):
        (tmp_path / name).mkdir()
        game = Game("a4" if wing == "a9" else "a5").kick(wing).kick("a4" if wing == "a9" else "a5")
        logs.append(
            (game.wait(7) if name == "one" else game.kick("b6").wait(2).touch().wait(1)).save(tmp_path / name)
        )
    found = playscribe.match(*logs, playbook=saved(tmp_path, GO.replace("20 m", "40 m")), library=False)
    ash, beech = found.teams
    [total] = ash.plays
    assert (ash.games, total.count, total.success_rate) == (3, 3, pytest.approx(1 / 3, abs=0.01))
    assert (total.players, total.sides) == ({"a": "4", "b": "9"}, {"left": 2, "right": 1})
    assert (beech.plays, beech.unmatched, beech.possessions) == ((), 2, 2)
    assert "Beech, in 3 games: none of these plays in 2 of 2 possessions" in str(found)


def test_the_most_specific_of_overlapping_sightings_leads(tmp_path):
    plain = GO.replace("go:", "any_return:").replace("        a is within 20 m of b\n", "")
    log = Game("a2").kick("a6").kick("a2").wait(1).save(tmp_path)
    [episode] = playscribe.explain(log, playbook=saved(tmp_path, plain + GO), library=False).episodes
    assert {each.play: each.leads for each in episode.plays} == {"go": True, "any_return": False}
    assert "any return" not in episode.text


SCRIPT = """
import playscribe

@playscribe.measure("the height of {player}")
def height(tracks, player):
    return player[:, 0] + tracks.length / 2
"""
HIGH = (
    "play high:\n    roles a, b\n    step s:\n        a passes to b\n        the height of b is above 45 m\n"
)


@pytest.fixture
def _no_words(monkeypatch):
    monkeypatch.setattr(extensions, "_registered", {})


@pytest.mark.usefixtures("_no_words")
def test_a_decorated_function_adds_a_word(tmp_path):
    @playscribe.condition("{player} is over {distance} left of the middle")
    def wide(tracks, player, metres):
        return player[:, 1] > metres

    log = Game("b6").kick("b7").kick("b10").wait(1).save(tmp_path)
    path = saved(tmp_path, HIGH.replace("the height of b is above 45 m", "b is over 20 m left of the middle"))
    assert [
        (s.roles["b"], s.mirrored) for s in playscribe.match(log, playbook=path, library=False).sightings
    ] == [("10", True)]
    playscribe.condition("{player} is over {distance} left of the middle")(lambda *_: np.zeros(3))
    with pytest.raises(playscribe.PlayscribeError, match="one value for each frame"):
        playscribe.match(log, playbook=path, library=False)


def test_a_script_or_an_installed_plug_in_adds_a_word_to_the_command(run, tmp_path, monkeypatch):
    log, path = Game("a2").kick("a6").kick("a9").wait(1).save(tmp_path), saved(tmp_path, HIGH)
    arguments = "match", log, "--playbook", path, "--no-library", "--json"
    assert "is not a known sentence" in run(*arguments).stderr
    by_script = run(*arguments, "--python", saved(tmp_path, SCRIPT, "heights.py")).stdout
    (tmp_path / "heights-1.dist-info").mkdir()
    saved(tmp_path, "Name: heights\nVersion: 1\n", "heights-1.dist-info/METADATA")
    saved(tmp_path, "[playscribe.words]\nheights = heights\n", "heights-1.dist-info/entry_points.txt")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert by_script == run(*arguments).stdout
    assert [each["roles"] for each in json.loads(by_script)["sightings"]] == [{"a": "6", "b": "9"}]


def test_the_editors_grammar_colours_every_keyword():
    rules = json.loads((ROOT / "editors/vscode/play.tmLanguage.json").read_text())["patterns"]
    patterns = [
        re.compile(rule["match"]) for rule in rules if "keyword" in json.dumps(rule) and "match" in rule
    ]
    keywords = {each.pattern.value for each in lark().terminals if each.pattern.value.isalpha()}
    lines = [
        line.format(word)
        for word in keywords
        for line in ("{} x", "  {} x", "maybe step s {} 2 s:", "a tries to b")
    ]
    coloured = {
        word for line in lines for p in patterns for found in p.finditer(line) for word in found[0].split()
    }
    assert not keywords - coloured
