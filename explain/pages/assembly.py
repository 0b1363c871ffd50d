"""A page with its styles and scripts written into it."""

import gzip
import json
from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from explain.pictures.canvas import STYLES, Canvas

WEB = Path(__file__).with_name("web")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(WEB),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["drawn"] = _drawn
    return templates


def _drawn(canvas: Canvas) -> Markup:
    return Markup(canvas.markup)  # ElementTree has escaped every name in it


def render(page: str, **content: object) -> str:
    """Scripts stay modules: an import map names each one's text, so there is nothing to build."""
    sheets = (STYLES, WEB / "base.css", WEB / "replay.css", WEB / f"{page}.css")
    modules = {
        path.stem: f"data:text/javascript;base64,{b64encode(path.read_bytes()).decode()}"
        for path in sorted(WEB.glob("*.js"))
    }
    styles = Markup("\n".join(path.read_text("utf-8") for path in sheets))
    return (
        _templates().get_template(f"{page}.html").render(page=page, styles=styles, modules=modules, **content)
    )


def packed(data: object) -> str:
    """The page unpacks it only when it is looked at."""
    return b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()
