"""The studio: in a real browser, and what its server refuses."""

import http.client
import json
from threading import Thread

import pytest
from playwright.sync_api import expect
from scripted import goal_game

import playscribe
from engine.readers import SAMPLE
from explain.studio.server import open_server
from perception.model import load_model

WRITTEN = """\
# Our routine
play routine "Routine":  # from training
\troles a, b
\twhen open_play
\tstep one: a passes to b  # firmly
\tstep two within 3 s:
\t\tb is in x 10%..30%, y 10%..30% at the end and b is unmarked  # not too wide
\t\tb dribbles
"""


@pytest.fixture
def studio(tmp_path):
    """Start it on some logs; it gives the port."""
    servers = []

    def start(*logs):
        servers.append(open_server(logs, 0, {"playbook": tmp_path / "plays"}))
        Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return servers[-1].port

    yield start
    for server in servers:
        server.shutdown()


def request(port, path, question=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    headers = {"Content-Type": "application/json"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    connection.request(
        "GET" if question is None else "POST", path, question and json.dumps(question), headers
    )
    response = connection.getresponse()
    return (
        json.load(response) if response.getheader("Content-Type") == "application/json" else response.status
    )


@pytest.fixture
def ask(studio, tmp_path):
    port = studio(goal_game().save(tmp_path))
    return lambda action, **question: request(port, f"/api/{action}", question or {"none": 0})


def test_a_play_is_drawn_saved_found_by_match_and_rehearsed(studio, visit, tmp_path):
    page = visit(f"http://127.0.0.1:{studio()}/")
    text = page.locator("#text")

    def at(x, y):
        pitch = page.locator("#drawing .grass").bounding_box()
        return pitch["x"] + x * pitch["width"], pitch["y"] + y * pitch["height"]

    def drag(role, x, y):
        with page.expect_response("**/api/sightings"):
            page.locator(f"#drawing [data-role={role}]:not(.ghost) .body").hover()
            page.mouse.down()
            page.mouse.move(*at(x, y), steps=2)
            page.mouse.up()

    expect(page.locator("#seen-count")).to_contain_text("Seen")
    with page.expect_response("**/api/sightings"):
        page.select_option("#opening", "open_play")
    drag("taker", 0.93, 0.18)
    drag("receiver", 0.88, 0.36)
    page.get_by_role("button", name="Pass", exact=True).click()
    drag("receiver", 0.99, 0.5)
    assert "receiver shoots" in text.input_value()
    expect(page.locator("#sightings")).to_contain_text("3:03 Alder")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#status")).to_have_text("Saved new_play.play")
    found = playscribe.match(playbook=tmp_path / "plays", library=False).sightings
    assert (27, {"taker": "9", "receiver": "11"}) in [(each.episode, each.roles) for each in found]

    page.get_by_role("button", name="Rehearse").click()
    expect(page.locator("#trial")).to_contain_text("came off", timeout=30_000)
    expect(page.locator("#play-steps")).to_contain_text("taker: Home")

    text.fill(text.input_value().replace("receiver shoots", "reciever shoots"))
    expect(page.locator("#mistakes")).to_contain_text("did you mean `receiver`")
    text.fill(text.input_value().replace("reciever shoots", "receiver passes to taker"))
    expect(page.locator("#drawing .arrow.pass")).to_have_count(2)
    typed = text.input_value()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#mistakes")).to_contain_text("reciever")
    page.get_by_role("button", name="Redo").click()
    expect(text).to_have_value(typed)


def test_a_label_is_corrected_and_trained_on(studio, visit, tmp_path):
    log, labels = goal_game().save(tmp_path), tmp_path / "game.intentions.csv"
    labels.write_text(
        "Our labels\nPlayer;Team;Start;End;Intention;Note\n9;Ash;0,5;8;receive;mine\n2;Ash;1;6;keep_shape;\n"
    )
    page = visit(f"http://127.0.0.1:{studio(log)}/")
    page.get_by_role("tab", name="Label").click()
    page.locator('#label-replay [data-name="Ash 9"] .body').click()
    page.locator(".lane.own").get_by_text("receive").click()
    for name, value in {"start": "3", "end": "6", "word": "Ghost in"}.items():
        page.fill(f"#label-{name}", value)
    page.get_by_role("button", name="Save label").click()
    expect(page.locator(".lane.own button")).to_have_text(["receive", "ghost_in", "receive"])
    assert labels.read_text().splitlines() == [
        "Our labels",
        "Player;Team;Start;End;Intention;Note",
        "9;Ash;0,5;2,9;receive;mine",
        "9;Ash;6,1;8;receive;mine",
        "2;Ash;1;6;keep_shape;",
        "9;Ash;3,0;6,0;ghost_in;",
    ]
    playscribe.train(log, output=tmp_path / "model", epochs=1)
    assert load_model(tmp_path / "model").words[-1] == "ghost_in"


def test_discovered_plays_are_watched_renamed_accepted_and_rejected(studio, visit, tmp_path):
    first, second = (playscribe.discover(episode=n, into=tmp_path / "plays").plays[0] for n in (5, 27))
    page = visit(f"http://127.0.0.1:{studio(SAMPLE)}/")
    page.get_by_role("tab", name="Review").click()
    card = page.locator(".candidate", has_text=first.title)
    card.get_by_role("button", name="0:31 Alder").click()
    expect(page.locator("#review-steps")).to_contain_text("taker: Alder")
    card.get_by_label("New name").fill("sting")
    with page.expect_response("**/api/candidates"):
        card.get_by_role("button", name="Rename").click()
    expect(card.locator(".name")).to_have_value("sting")
    page.locator(".candidate", has_text=second.title).get_by_role("button", name="Reject").click()
    expect(page.locator(".candidate")).to_have_count(1)
    card.get_by_role("button", name="Accept").click()
    expect(page.locator(".candidate")).to_have_count(0)
    stored = {each.play: each.status for each in playscribe.Store(tmp_path / "plays").list().plays}
    assert stored == {"sting": "verified", second.play: "rejected"}


@pytest.mark.parametrize(
    ("edit", "gone", "new"),
    [
        (
            {"tool": "run", "role": "b", "step": 2, "x": 0.5, "y": 0.5},
            "x 10%..30%, y 10%..30%",
            "x 40%..60%, y 40%..60% at the end",
        ),
        ({"tool": "run", "role": "a", "step": 0, "x": 0.5, "y": 0.5}, None, "picture:"),
        (
            {"tool": "run", "role": "a", "step": 1, "x": 0.5, "y": 0.5},
            None,
            "a is in x 42%..58%, y 38%..62% at the end",
        ),
        ({"tool": "kick", "role": "a", "step": 1, "x": 1, "y": 0.5}, "a passes to b", None),
        ({"tool": "kick", "role": "b", "step": 1, "to": "a"}, None, "b passes to a"),
        ({"tool": "opponent", "x": 0.7, "y": 0.5}, None, "opponents marker_3"),
        ({"tool": "opening", "opening": "corner"}, "open_play", "when corner"),
        ({"tool": "erase", "line": 9}, "a is seen", "step two"),
    ],
)
def test_drawing_changes_one_clause_and_keeps_comments_and_all_else(ask, edit, gone, new):
    base = WRITTEN.replace("\t\tb dribbles\n", "\t\tb dribbles\n\t\ta is seen\n")
    text = ask("edit", text=base, **edit)["text"]
    assert (gone or "\0") not in text
    kept = ("# Our routine", "# from training", "# firmly", "and b is unmarked  # not too wide", "b dribbles")
    assert all(each in text for each in (*kept, new or "a shoots"))


def test_a_save_never_overwrites_a_change_on_disk(ask, tmp_path):
    path = tmp_path / "plays/routine.play"
    saved = ask("save", text=WRITTEN)
    assert "is there already" in ask("save", text=WRITTEN + "# again\n", file="routine")["error"]
    path.write_text(WRITTEN + "# by hand\n")
    assert "changed on disk" in ask("save", text=WRITTEN, **saved)["error"]
    assert "has mistakes" in ask("save", **ask("open", file="routine.play") | {"text": "play:"})["error"]
    assert "has mistakes" in ask("save", text=WRITTEN, file="twin")["error"]
    assert (path.read_text(), list(path.parent.iterdir())) == (WRITTEN + "# by hand\n", [path])


def test_a_label_never_overwrites_a_change_on_disk(ask, tmp_path):
    label = {"log": 0, "episode": 1, "player": 3, "start": 1, "end": 2, "word": "offer"}
    version = ask("labelling", log=0, episode=1)["labels"]["version"]
    assert ask("label", **label, version=version) == {}
    assert "is there already" in ask("label", **label | {"word": "press"}, version=version)["error"]
    assert "offer" in (tmp_path / "game.intentions.csv").read_text()


def test_no_file_outside_its_folder_is_touched(ask, tmp_path):
    (tmp_path / "plays").mkdir()
    (tmp_path / "secret.play").write_text("zone secret = x 0%..5%\n")
    (tmp_path / "plays/link.play").symlink_to(tmp_path / "secret.play")
    (tmp_path / "plays/out").symlink_to(tmp_path)
    for file in ("../secret.play", str(tmp_path / "secret.play"), "link.play", "out/new.play", "a\0b"):
        assert "no name for a file" in ask("open", file=file)["error"]
        assert "no name for a file" in ask("save", file=file, text=WRITTEN)["error"]
    assert ask("files") == {"files": []}
    assert "outside the folder" in ask("check", text='use "../secret.play"')["mistakes"][0]["message"]


def test_it_answers_only_its_own_page(studio, tmp_path):
    port, question = studio(goal_game().save(tmp_path)), {"text": WRITTEN}
    assert request(port, "/") == 200
    assert request(port, "/", Host="elsewhere.example") == 400
    assert request(port, "/", Sec_Fetch_Site="cross-site") == 403
    for origin in ("http://elsewhere.example", "null", f"http://127.0.0.1:{port + 1}"):
        assert request(port, "/api/save", question, Origin=origin) == 403
    assert request(port, "/api/save", question, Content_Type="text/plain") == 415
    assert request(port, "/api/save", {"text": 7}) == 400
    assert not (tmp_path / "plays").exists()


TWO_PARTS = """\
skill p feeds q:
    p passes to q
play parts:
    roles a, b
    step one:
        a passes to b
        then b kicks the ball within 2 s
        b is in x 80%..90%, y 40%..60%
        the ball is in x 5%..9% at the end
    step two: b feeds a
    step three: a shoots
    or step four: b dribbles
"""


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (
            {"tool": "run", "role": "b", "x": 0.2, "y": 0.5},
            "    step one",
            "    picture:\n        b is in x 12%..28%, y 38%..62%\n    step one",
        ),
        (
            {"tool": "kick", "role": "a", "step": 1, "x": 0.5, "y": 0.5},
            "a passes to b\n",
            "a kicks the ball\n        the ball is in x 42%..58%, y 38%..62% at the end\n",
        ),
        ({"tool": "kick", "role": "b", "step": 2, "to": "a"}, "", ""),
        ({"tool": "erase", "line": 11}, "    step three: a shoots\n    or step", "    step"),
    ],
)
def test_an_edit_keeps_to_its_own_part_of_a_step(ask, edit, old, new):
    assert ask("edit", text=TWO_PARTS, **edit)["text"] == TWO_PARTS.replace(old, new)


def test_a_redrawn_kick_drops_its_landing_and_a_skill_is_left_to_the_text(ask):
    text = ask("edit", text=TWO_PARTS, tool="kick", role="b", step=1, to="a")["text"]
    assert ("then b passes to a within 2 s" in text, "the ball is in" in text) == (True, False)
    assert (
        "part of `b feeds a`"
        in ask("edit", text=TWO_PARTS, tool="kick", role="b", step=2, x=1, y=0.5)["error"]
    )


def test_tabs_and_line_ends_are_kept(ask, tmp_path):
    (tmp_path / "plays").mkdir()
    (tmp_path / "plays/routine.play").write_text(WRITTEN, newline="\r\n")
    opened = ask("open", file="routine.play")
    ask("save", **opened | {"text": ask("edit", **opened, tool="player")["text"]})
    saved = (tmp_path / "plays/routine.play").read_bytes()
    assert b"\r\n\t\tplayer_3 is in" in saved
    assert saved.count(b"\n") == saved.count(b"\r\n")


def test_a_save_that_would_break_another_file_is_refused(ask, tmp_path):
    words = ask("save", file="words", text="zone pocket = x 60%..80%\n")
    ask("save", text=WRITTEN.replace("x 10%..30%, y 10%..30%", "pocket"))
    assert "would break routine.play, line 7" in ask("save", **words, text="zone gap = x 6%..8%\n")["error"]
    assert "pocket" in (tmp_path / "plays/words.play").read_text()
    assert "no name for a file" in ask("save", file=str(tmp_path / "plays/new.play"), text="")["error"]


def test_a_files_only_label_can_be_cleared(ask, tmp_path):
    stretch = {"log": 0, "episode": 1, "player": 3, "start": 3, "end": 4}
    for word, spans in (("offer", 1), (None, 0), ("press", 1)):
        version = ask("labelling", log=0, episode=1)["labels"]["version"]
        assert ask("label", **stretch, word=word, version=version) == {}
        assert len(ask("labelling", log=0, episode=1)["labels"]["spans"]) == spans


@pytest.mark.parametrize("old", ["our corner", "kickoff", "corner_kick or drop_ball"])
def test_the_restart_is_replaced_however_it_was_spelt(ask, old):
    edited = ask("edit", text=WRITTEN.replace("open_play", old), tool="opening", opening="throw_in")
    assert edited["text"] == WRITTEN.replace("open_play", "throw_in")
