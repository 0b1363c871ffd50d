"""The web server. It is for one user on one machine, so it answers nobody else's page."""

import logging
import socket
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from inspect import signature
from pathlib import Path

import msgspec
from flask import Flask, Response, abort, jsonify, request
from werkzeug.serving import BaseWSGIServer, make_server

from engine.errors import PlayscribeError
from engine.vocabulary import SITUATIONS
from explain.analysis import Analysis
from explain.batch import Batch
from explain.clock import format_clock
from explain.options import Log, Options, paths_of
from explain.pages.assembly import render
from explain.pages.replays import Data
from explain.results import beginning
from explain.studio import editor, labelling, review
from explain.studio.workspace import Workspace
from playbook.drawing.editing import TEMPLATE

LOOPBACK = "127.0.0.1"
MOST_LOGS, MOST_BYTES = 30, 2**21  # all the logs stay in memory
ACTIONS: dict[str, Callable[..., Data]] = {
    "open": editor.open_file,
    **{
        each.__name__: each
        for each in (editor.files, editor.save, editor.check, editor.edit, editor.simulate)
    },
    **{each.__name__: each for each in (editor.sightings, editor.sighting, editor.episode_play)},
    **{each.__name__: each for each in (review.candidates, review.review, review.discover)},
    **{each.__name__: each for each in (labelling.labelling, labelling.label)},
}
HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

log = logging.getLogger("playscribe")


def open_workspace(logs: Sequence[Log], options: Options) -> Workspace:
    folder, *others = paths_of(options.get("playbook", ())) or [Path("plays")]
    if others or folder.is_file():
        raise PlayscribeError("the studio works in one folder of plays; name it with --playbook")
    batch = Batch(logs, options | {"playbook": ()})
    if len(batch.logs) > MOST_LOGS:
        raise PlayscribeError(f"the studio holds up to {MOST_LOGS} logs, and this is {len(batch.logs)}")
    opened = [(given if logs else None, analysis) for given, analysis in batch.games() if analysis.board]
    for problem in batch.skipped:
        log.warning("Skipped %s", problem)
    return Workspace(folder, opened, options)


def _listed(analysis: Analysis) -> Iterator[tuple[int, str]]:
    for each in analysis.episodes:
        when, who = format_clock(analysis.match.time[each.start]), analysis.match.teams[each.team]
        yield each.id, f"{each.id} · {when} · {who} {beginning(each.opening)}"


def _page(work: Workspace) -> str:
    analyses = [analysis for _, analysis in work.logs]
    logs = [{"name": Path(each.log).name, "episodes": list(_listed(each))} for each in analyses]
    teams = sorted({team for each in analyses for team in each.match.teams})
    return render(
        "studio",
        logs=logs,
        teams=teams,
        openings=SITUATIONS,
        words=analyses[0].model.words,
        template=TEMPLATE,
    )


def make_app(work: Workspace) -> Flask:
    app = Flask(__name__, static_folder=None)
    # The host's name stops a site that points its own name at this machine.
    app.config |= {"TRUSTED_HOSTS": [LOOPBACK, "localhost"], "MAX_CONTENT_LENGTH": MOST_BYTES}

    @app.before_request
    def refuse_other_sites() -> None:
        is_own = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if not is_own or request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            abort(403)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def page() -> str:
        return _page(work)

    @app.post("/api/<name>")
    def act(name: str) -> Response:
        """A refusal is an answer like any other, for the page to show."""
        if name not in ACTIONS or not request.is_json:
            abort(415 if name in ACTIONS else 404)
        kinds = [each.annotation for each in signature(ACTIONS[name]).parameters.values()][1:]
        try:
            return jsonify(
                ACTIONS[name](work, *(msgspec.json.decode(request.data, type=kind) for kind in kinds))
            )
        except msgspec.DecodeError as error:
            abort(400, str(error))
        except PlayscribeError as error:
            return jsonify(error=str(error))

    return app


def open_server(logs: Sequence[Log], port: int, options: Options) -> BaseWSGIServer:
    """It listens at once, and answers once it is told to `serve_forever`."""
    try:
        listening = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise PlayscribeError(f"port {port} cannot be used; choose another with --port") from error
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listening:
        return make_server(
            LOOPBACK, port, make_app(open_workspace(logs, options)), threaded=True, fd=listening.fileno()
        )


def serve(logs: Sequence[Log], port: int, browser: bool, options: Options) -> None:
    server = open_server(logs, port, options)
    address = f"http://{LOOPBACK}:{server.port}/"
    print(f"The studio is at {address} (Ctrl-C stops it)", flush=True)
    if browser:
        webbrowser.open(address)
    with suppress(KeyboardInterrupt):
        server.serve_forever()
