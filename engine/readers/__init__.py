"""One front door for every kind of log. The kind is told from the content, never the name."""

import re
from pathlib import Path

from engine.errors import PlayscribeError
from engine.match import Match
from engine.readers.files import naming, read_bytes
from engine.table_options import TableOptions

SAMPLE = Path(__file__).parent.parent / "sample.rcg.xz"


def read_log(path: Path, options: TableOptions | None = None) -> Match:
    # Each reader is imported when it is needed: polars alone takes as long as parsing a 2D game.
    with naming(path):
        data = read_bytes(path)
        if data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"ULG"):
            from engine.readers.rcg import read_rcg

            return read_rcg(data)
        if data.startswith(b"PK"):
            from engine.readers.refbox import read_refbox

            return read_refbox(data)
        if re.search(rb"^\d{13},\d+:\d+\(", data[:4096], re.MULTILINE):
            raise PlayscribeError("this MSL referee file has no positions; give the RefBox's whole zip")
        if b"\0" in data[:4096] or data[:100].lstrip().startswith((b"[", b"{", b"<", b"JSON")):
            raise PlayscribeError(
                "this is not a RoboCup 2D text log, an MSL RefBox zip or a tracking table in UTF-8"
            )
        from engine.readers.table import read_table

        return read_table(data, options or TableOptions())
