"""The examples in the README and the docs are run, and their lists are complete."""

import gzip
import lzma
import re
import shlex
from pathlib import Path

import pytest
from scripted import as_table, goal_game

import playscribe
from engine.league import LEAGUES
from engine.readers import SAMPLE, read_log
from engine.readers.formats import FORMATS
from engine.readers.labels import read_labels
from engine.readers.tables.columns import COLUMNS
from engine.situation.formations import When
from engine.situation.shapes import shapes_for
from engine.vocabulary import INTENTION_WORDS, ActionKind, Opening, Outcome, Phase, Possession

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(language):
    return [
        block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    ]


def words(text):
    """Ignoring line breaks, and the last digit of a rating, which may differ between processors."""
    return re.sub(r"(\d\.\d)\d", r"\1", text).split()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    (folder / "game.rcg.gz").write_bytes(gzip.compress(lzma.decompress(SAMPLE.read_bytes()), 1))
    for block in (*blocks("play"), *blocks("python")):
        if named := re.match(r"# (\w+\.(play|py))\n", block):
            (folder / named[1]).write_text(block)
    return folder


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.splitlines()[0])
def test_shown_output_is_real(run, folder, block):
    command, shown = block.split("\n", 1)
    assert words(run(*shlex.split(command)[2:], cwd=folder).stdout) == words(shown)


@pytest.mark.parametrize(
    "line", re.findall(r"^playscribe \w+ game\.rcg\.gz[^#\n]*", "".join(blocks("sh")), re.MULTILINE)
)
def test_commands_work(run, folder, line):
    assert "Alder" in run(*shlex.split(line)[1:], cwd=folder).stdout


@pytest.mark.parametrize(
    "block", [b for b in blocks("python") if "print" in b], ids=lambda block: block.splitlines()[-1]
)
def test_python_examples_work(folder, monkeypatch, capsys, block):
    monkeypatch.chdir(folder)
    exec(block, {})
    assert re.search("scored|shoots", capsys.readouterr().out)


PLAYS = [b for b in blocks("play") if not b.startswith(("# typo", "# angle"))]  # those two run in consoles


@pytest.mark.parametrize("block", PLAYS, ids=lambda block: block.splitlines()[0])
def test_example_plays_are_found_in_the_sample(tmp_path, block):
    (tmp_path / "example.play").write_text(block)
    found = playscribe.match(playbook=tmp_path, library=False).sightings
    assert {sighting.play for sighting in found} == set(re.findall(r"^play (\w+)", block, re.MULTILINE))
    assert not playscribe.fmt(tmp_path, check=True).changed


def test_the_reference_is_the_vocabularys(run):
    assert PAGES["reference.md"] == run("words", "--markdown").stdout, "run `make reference`"


def test_the_docs_list_every_word():
    listed = {
        "facts.md": [*Opening, *Outcome, *ActionKind, *Possession, *Phase, *When],
        "tables.md": [*LEAGUES, *COLUMNS],
        "model.md": INTENTION_WORDS,
    }
    assert not [word for page, known in listed.items() for word in known if f"`{word}`" not in PAGES[page]]


def test_the_docs_list_every_format_and_formation():
    assert not [kind.name for kind in FORMATS if kind.name not in PAGES["logs.md"]]
    shapes = (shape for size in (5, 6, 11) for shape in shapes_for(size, size - 1))
    assert not [shape.name for shape in shapes if shape.name not in PAGES["facts.md"]]


def test_the_example_settings_and_roster_work(tmp_path):
    table = as_table([(round(time * 25), *rest) for time, *rest in goal_game().rows()], "tick,team,bib,x,y")
    (tmp_path / "final.csv").write_text(table)
    (tmp_path / "playscribe.toml").write_text(blocks("toml")[0])
    (tmp_path / "squad.csv").write_text(next(block for block in blocks("csv") if "name" in block))
    game = playscribe.explain(tmp_path / "final.csv", episode=1)
    assert (game.teams[0], game.episodes[0].scorer) == ("Ash Rovers", "ash-striker")


def test_the_example_labels_are_read(tmp_path):
    (tmp_path / "game.intentions.csv").write_text(next(b for b in blocks("csv") if "intention" in b))
    words = list(INTENTION_WORDS)
    labels = read_labels(tmp_path / "game.rcg", read_log(SAMPLE), words)
    assert {words[word] for word in labels[labels >= 0]} == {"ghost_in", "run_outside"}


def test_the_docs_list_every_exported_column():
    assert not [name for name in playscribe.export().columns if f"`{name}`" not in PAGES["ratings.md"]]
