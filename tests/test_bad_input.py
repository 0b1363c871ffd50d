"""Bad input gets one clear line that names the file."""

import gzip
import io
import lzma
import shutil
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import goal_game
from sources import ON_DISK, SOURCES

import playscribe
from engine import limits

LOG = goal_game().rcg()
TABLE = goal_game().table()


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text)
    return content.getvalue()


START = "1467554100558,00:00(00:00),1st Half,s,START\n1467554109558,00:09(00:09),1st Half - STOP,S,STOP"
BAD = {
    "empty": (b"", "is empty"),
    "empty archive": (gzip.compress(b""), "is empty"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "no kind of log"),
    "prose": (b"Dear coach,\nwe lost again.\n", "no kind of log"),
    "cut gzip": (gzip.compress(LOG.encode())[:900], "archive is broken"),
    "cut xz": (lzma.compress(LOG.encode())[:900], "archive is broken"),
    "cut zip": (zipped(game_msl=START)[:60], "archive is broken"),
    "other zip": (zipped(notes_txt="x"), "not an MSL RefBox log"),
    "no team": (zipped(game_msl=START, game_A_msl="[]"), "has no positions"),
    "bad world state": (zipped(game_msl=START, game_A_msl="[{}]", game_B_msl="[{}]"), "game.A.msl"),
    "referee alone": (START.encode(), "has no positions"),
    "binary 2D": (b"ULG\x03\0\x08", "rcgverconv"),
    "oldest binary 2D": (b"\0\x01\x03\0Ash\0" + bytes(2044), "rcgverconv"),
    "damaged JSON": (b'[\n{"server_param":{}},\n{"show":{"time":"x"}},\n{"show":{}}\n]', "$[1].show.time"),
    "cut Parquet": (b"PAR1\x15\0", "Parquet file is broken"),
    "workbook": (zipped(**{"xl/workbook_xml": ""}), "save the sheet as CSV"),
    "UTF-16": (TABLE.encode("utf-16"), "save the file as UTF-8"),
    "other MATLAB file": (b"MATLAB 5.0 MAT-file" + bytes(200), "not a whole Tech United replay"),
    "MATLAB 7.3": (b"MATLAB 7.3 MAT-file" + bytes(200), "-v7"),
    "provider's file alone": (b"1848508:0,1,9,6,-913,0.00;:", "Tracab log needs its metadata file"),
    "no frames": (b"ULG5\n(team 0 null null 0 0)\n", "no frames"),
    "damaged player": (LOG.replace("0x9 -50", "0x9 ?", 1).encode(), "line 4 is damaged"),
    "damaged number": (LOG.replace("0x9 -50", "0x9 -5-0", 1).encode(), "line 4 is damaged"),
    "a comma in a number": (LOG.replace("0x9 -50", "0x9 -50,5", 1).encode(), "line 4 is damaged"),
    "a clock that goes back": (LOG.replace("(show 9 ", "(show 3 ", 1).encode(), "is damaged"),
    "not UTF-8": (TABLE.replace("Ash", "Köln").encode("latin-1"), "line 3 is not UTF-8"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_log_is_named_with_its_fault(tmp_path, kind):
    content, fault = BAD[kind]
    path = tmp_path / "bad.log"
    path.write_bytes(content)
    with pytest.raises(playscribe.PlayscribeError) as refusal:
        playscribe.explain(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert fault in str(refusal.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", "missing.rcg"], "missing.rcg: no such file or directory"),
        (["match", "empty"], "empty: the folder holds no log"),
        (["match", "game.rcg", "--rate", "0"], "`rate` is not valid: Expected `float` > 0.0"),
        (["match", "game.rcg", "--roster", "missing.csv"], "missing.csv: no such file or directory"),
        (["match", "--playbook", "missing.play"], "missing.play: no such file or directory"),
        (["match", "--playbook", "."], ".: the folder has no .play file"),
        (["explain", "--model", "game.rcg"], "game.rcg: this is not a playscribe model"),
        (["explain", "game.rcg", "--episode", "9"], "game.rcg: there is no episode 9; it has 3"),
        (["explain", "game.rcg", "--brief", "--detail"], "ask for it in brief or in detail, not both"),
        (["explain", "game.rcg", "--at", "0:75"], "`0:75` is not a time; write it like 6:12, or in seconds"),
        (["explain", "game.rcg", "--at", "9:00"], "game.rcg: there is no episode at or near 9:00"),
        (["explain", "game.rcg", "--team", "Oak"], "no team is called `Oak`; the teams are Ash, Beech"),
        (["episodes", "game.rcg", "--outcome", "gaol"], "there is no outcome `gaol`; did you mean `goal`?"),
        (
            ["train", "game.rcg", "-o", "game.rcg"],
            "game.rcg: it exists and is not a model, so it is left as it is",
        ),
    ],
)
def test_the_command_fails_with_one_line(run, tmp_path, arguments, message):
    goal_game().save(tmp_path)
    (tmp_path / "empty").mkdir()
    result = run(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (1, "", f"playscribe: {message}\n")


def parquet(text):
    pl.read_csv(text.encode()).write_parquet(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("limit", "most", "content"),
    [
        ("MEBIBYTES", 1, gzip.compress(b" " * 2**21)),
        ("HOURS", 0, LOG.encode()),
        ("PLAYERS", 21, LOG.encode()),
        ("PLAYERS", 21, TABLE.encode()),
        ("LINES_2D", 100, LOG.encode()),
        ("LINE_2D", 100, LOG.encode()),
        ("ROWS", 1000, TABLE.encode()),
        ("ROWS", 1000, parquet(TABLE)),
        ("CELLS", 5000, TABLE.encode()),
        ("TRACKS", 9, TABLE.encode()),
        ("OBJECTS", 9, b'[\n{"server_param":{}}' + b",{}" * 9 + b"]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_log_past_a_limit_is_refused(tmp_path, monkeypatch, limit, most, content):
    monkeypatch.setenv("PLAYSCRIBE_CACHE", "off")
    monkeypatch.setattr(limits, limit, lowered := getattr(limits, limit)._replace(most=most))
    (tmp_path / "huge").write_bytes(content)
    with pytest.raises(playscribe.PlayscribeError, match=f"huge: .* limit of {most:,} {lowered.what}"):
        playscribe.explain(tmp_path / "huge")


def test_a_misspelt_keyword_is_not_ignored():
    with pytest.raises(TypeError, match="playbok"):
        playscribe.match(playbok="ours")


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return {name: SOURCES[name](goal_game(), tmp_path_factory.mktemp("original")) for name in ON_DISK}


@settings(max_examples=150)
@given(
    source=st.sampled_from(ON_DISK),
    which=st.integers(0, 2),
    where=st.floats(0, 1),
    length=st.sampled_from([0, 1, 7, 300, 20_000, 10**6]),
    junk=st.sampled_from(["", "\n", "(", '"', ",", "9e99", "-", "\0", "é", "9"]),
)
def test_a_damaged_log_is_explained_or_refused_but_never_crashes(
    tmp_path_factory, originals, source, which, where, length, junk
):
    original, folder = originals[source], tmp_path_factory.mktemp("damaged")
    shutil.copytree(original if original.is_dir() else original.parent, folder, dirs_exist_ok=True)
    files = sorted(folder.iterdir())
    victim, path = files[which % len(files)], folder if original.is_dir() else folder / original.name
    data = victim.read_bytes()
    start = int(where * len(data))
    victim.write_bytes(data[:start] + junk.encode() + data[start + length :])
    try:
        told = playscribe.explain(path, all=True).to_json()
    except playscribe.PlayscribeError as refusal:
        told = str(refusal)
    assert str(path) in told
