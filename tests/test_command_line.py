"""What people type, and what the command says of itself."""

import pytest
from scripted import goal_game

import cli
import playscribe
from playscribe import PlayscribeError


def commands(group):
    yield group
    for command in getattr(group, "commands", {}).values():
        yield from commands(command)


def test_every_command_has_an_example_and_like_options_are_alike():
    kinds = {}
    for command in commands(cli.app):
        assert command.epilog.startswith("Example: playscribe ")
        for parameter in command.params:
            assert parameter.help, (command.name, parameter.name)
            assert parameter.metavar or parameter.is_flag, (command.name, parameter.name)
            if parameter.opts[0].startswith("--"):
                kinds.setdefault(parameter.opts[0], set()).add((*parameter.opts, parameter.metavar))
    assert [name for name, spellings in kinds.items() if len(spellings) > 1] == []


def test_the_version_and_a_short_way_to_the_help(run):
    assert run("--version").stdout == f"playscribe {playscribe.__version__}\n"
    assert "...\n" not in run("-h").stdout.partition("Commands")[2]


@pytest.mark.parametrize("option", ["--model", "--roster", "--events"])
def test_an_empty_path_is_not_taken_for_none(run, option, tmp_path):
    (log := tmp_path / "game.csv").write_text(goal_game().table())
    refused = run("explain", log, option, "")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "directory" in refused.stderr


def test_every_public_name_is_there_and_a_result_is_short_at_the_prompt(sample):
    assert all(getattr(playscribe, name) for name in dir(playscribe))
    assert repr(sample).startswith("<Explanation: Alder 2-1 Cedar")
    assert len(repr(sample.episodes)) < 150 * len(sample.episodes)


@pytest.mark.parametrize("time", ["3:03", "183", "183s", "3m03s", 183.0])
def test_ways_to_write_a_time(time):
    assert [episode.id for episode in playscribe.explain(at=time).episodes] == [27]


def test_a_time_that_could_be_minutes_or_seconds_is_refused():
    with pytest.raises(PlayscribeError, match=r"write 3:03 or 3\.03s"):
        playscribe.explain(at="3.03")


def test_a_time_that_comes_in_two_periods(tmp_path):
    header, *rows = goal_game().table().splitlines()
    (log := tmp_path / "game.csv").write_text(
        "\n".join([f"{header},period", *(f"{r},{p}" for p in (1, 2) for r in rows)])
    )
    both = playscribe.explain(log, at=5)
    assert [episode.period for episode in both.episodes] == [1, 2]
    assert both.notes[-1] == "The clock shows 5 in periods 1, 2; --period chooses one."
    assert [episode.period for episode in playscribe.explain(log, at=5, period=2).episodes] == [2]
    assert {each.period for each in playscribe.match(log, at=5, period=2).sightings} == {2}


def test_words_that_are_printed_can_be_typed_back(tmp_path):
    (log := tmp_path / "game.csv").write_text(goal_game().table().replace("Ash", "1. FC Köln"), "utf-8")
    assert {episode.team for episode in playscribe.episodes(log, team="koln").episodes} == {"1. FC Köln"}
    assert {episode.outcome for episode in playscribe.episodes(outcome="ball lost").episodes} == {"turnover"}


def test_no_logs_are_not_taken_for_the_sample_in_silence(tmp_path):
    assert len(playscribe.episodes([goal_game().save(tmp_path)]).episodes) == 3
    with pytest.raises(PlayscribeError, match="the list of logs is empty"):
        playscribe.scout([], team="Alder")
    assert "bundled sample" in playscribe.predict(team="Alder", situation="corner").notes[0]


def test_a_folder_with_one_new_2d_log_is_that_log(tmp_path):
    (tmp_path / "game.rcg").write_text(goal_game().rcg().replace("ULG5", "ULG6"))
    assert playscribe.explain(tmp_path).score == (1, 0)
