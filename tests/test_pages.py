"""The report and the scouting page in a real browser, and the same pictures as files and in notebooks."""

import csv
import json
import pickle
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from scripted import goal_game

import playscribe

TEAM, PLAYER = "</script><img src=x onerror=alert(1)>", "<b>Nine</b>&amp;"
PLAY = """\
play give "<i onclick=alert(1)>Give</i>":
    about "</style><u>plain</u>"
    roles a, b
    step give: a passes to b
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory, run):
    path = tmp_path_factory.mktemp("report") / "report.html"
    assert "Alder 2-1 Cedar" in run("explain", "--html", path).stdout
    return path


def test_a_whole_game_is_small_and_a_link_opens_an_episode(report, visit):
    assert report.stat().st_size < 5e6
    page = visit(f"{report.as_uri()}#episode=27")
    expect(page.locator("#heading")).to_contain_text("Episode 27")
    expect(page.locator("#sentences")).to_have_text(playscribe.explain(episode=27).episodes[0].text)
    expect(page.locator(".sighting[open]")).to_contain_text("winger: Alder 9")


def test_the_replay_plays_steps_and_scrubs_from_the_keyboard_too(report, visit):
    page = visit(f"{report.as_uri()}#episode=27")
    clock, ball = page.locator("#replay .clock"), page.locator("#replay .ball")
    expect(clock).to_have_text("2:51.6")
    start = ball.get_attribute("transform")
    for key, shown in (("ArrowRight", "2:51.7"), ("Shift+ArrowRight", "2:52.7"), ("ArrowLeft", "2:52.6")):
        page.keyboard.press(key)
        expect(clock).to_have_text(shown)
    for key in "++ ":
        page.keyboard.press(key)
    expect(clock).to_have_text(re.compile(r"3:04\.\d"), timeout=10_000)
    assert ball.get_attribute("transform") != start
    page.locator(".scrub").fill("80")
    expect(clock).to_have_text("2:59.6")
    assert page.locator(".trail").count() > 22
    assert any(page.locator(".intention").all_text_contents())
    page.keyboard.press("ArrowDown")
    expect(page.locator("#heading")).to_contain_text("Episode 28")


def test_a_sentence_shows_its_moment_and_a_player_their_options(report, visit):
    page = visit(f"{report.as_uri()}#episode=27")
    page.get_by_text("cut the ball back").click()
    expect(page.locator("#replay .clock")).to_have_text(re.compile(r"3:0[34]\.\d"))
    assert {each.get_attribute("data-name") for each in page.locator(".lit").all()} >= {"Alder 9", "Alder 11"}
    page.locator(".scrub").fill("80")
    page.locator('[data-name="Alder 9"] .body').click()
    movements = next(
        p for p in playscribe.moment(at=179.6).players if (p.team, p.player) == ("Alder", "9")
    ).movements
    expect(page.locator(".movement")).to_have_count(
        sum(round(each.probability, 2) >= 0.04 for each in movements)
    )
    expect(page.locator(".region.chosen")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator(".region")).to_have_count(0)


def test_episodes_are_filtered_by_team_outcome_and_play(report, visit):
    page = visit(report.as_uri())
    for name, value, wanted in (
        ("team", "Alder", {}),
        ("outcome", "goal", {"outcome": "goal"}),
        ("play", "Through ball", {"outcome": "goal", "play": "through_ball"}),
    ):
        page.select_option(f"#{name}", value)
        expect(page.locator("#episodes li:visible")).to_have_count(
            len(playscribe.episodes(team="Alder", **wanted).episodes)
        )


@pytest.fixture
def hostile(tmp_path):
    with (tmp_path / "game.csv").open("w", newline="") as file:
        rows = (
            (t, TEAM if team == "Ash" else team, PLAYER if (team, str(who)) == ("Ash", "9") else who, x, y)
            for t, team, who, x, y in goal_game().rows()
        )
        csv.writer(file).writerows([("time", "team", "player", "x", "y"), *rows])
    (tmp_path / "own.play").write_text(PLAY)
    return tmp_path / "game.csv", {"playbook": tmp_path / "own.play", "library": False}


def test_names_with_html_in_them_stay_text(hostile, visit, tmp_path):
    log, options = hostile
    told = playscribe.explain(log, html=tmp_path / "report.html", **options)
    playscribe.scout(log, team=TEAM, html=tmp_path / "scout.html", **options)
    (tmp_path / "cell.html").write_text(told._repr_html_() + playscribe.match(log, **options)._repr_html_())
    for name in ("report", "scout", "cell"):
        page = visit((tmp_path / f"{name}.html").as_uri())
        for text in (TEAM, PLAYER[:11], "<i onclick=alert(1)>Give</i>"):
            expect(page.locator("body")).to_contain_text(text, ignore_case=True)
        assert page.locator("[onerror], [onclick], u").count() == 0
    assert TEAM in "".join(ElementTree.fromstring(playscribe.draw("episode", log, episode=1).svg).itertext())


def test_the_scouting_page_draws_the_team_and_each_play(visit, tmp_path):
    scouted = playscribe.scout(team="Alder", html=tmp_path / "scout.html")
    page = visit((tmp_path / "scout.html").as_uri())
    expect(page.locator("figure .picture")).to_have_count(len(scouted.plays) + len(scouted.new_plays))
    expect(page.get_by_role("img", name="Alder: formation").locator(".player:not(.ghost)")).to_have_count(11)
    assert page.locator(".link").count() > 10
    assert page.locator("figure", has_text="Cut-back").locator(".arrow.pass").count() == 1
    places = {each.player: each.with_ball for each in scouted.places}
    assert places["1"][0] < places["2"][0] < places["11"][0]
    assert places["9"][1] < 0.4 < 0.6 < places["10"][1]
    assert sum(zone.passes - zone.lost for zone in scouted.zones) <= sum(
        link.passes for link in scouted.passing_network
    )


@pytest.mark.parametrize(
    ("kind", "options", "drawn"),
    [
        ("episode", {"episode": 27}, "arrow shot"),
        ("moment", {"at": "2:59", "player": "9"}, "region team0 shade2 chosen"),
        ("threat", {}, "goal"),
        ("play", {"play": "overlap", "league": "futsal"}, "arrow run team0 "),
        ("weak-spots", {"team": "Cedar"}, "figure"),
    ],
)
def test_each_picture_comes_as_svg_and_png(tmp_path, kind, options, drawn):
    picture = playscribe.draw(kind, output=tmp_path / "picture.svg", **options)
    assert drawn in {each.get("class") for each in ElementTree.parse(tmp_path / "picture.svg").iter()}
    assert "var(" not in picture.svg
    assert picture.png().startswith(b"\x89PNG")


def test_results_show_themselves_in_a_notebook_and_stay_plain_data():
    told = playscribe.explain(episode=27)
    assert told._repr_html_().count("<img") == 2
    assert "<img" in playscribe.moment(at="2:59")._repr_html_()
    copy = pickle.loads(pickle.dumps(told))
    assert copy == told
    assert "_views" not in json.loads(told.to_json())["episodes"][0]
    with pytest.raises(playscribe.PlayscribeError, match="a copy"):
        copy.to_html()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", "--html", "game.rcg"], "name an .html file"),
        (["draw", "threat", "-o", "game.rcg"], "name an .svg or .png file"),
        (["draw", "threat", "-o", "a.svg", "--episode", "3"], "--episode does not go with"),
        (["draw", "formations", "-o", "a.svg"], "did you mean `formation`"),
    ],
)
def test_a_bad_request_writes_nothing(run, tmp_path, arguments, message):
    result = run(*arguments, cwd=tmp_path)
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert message in result.stderr
