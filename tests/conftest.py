import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import playscribe

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # some tests import it before the product does
pytest_plugins = ["browser"]

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYSCRIBE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the real logs are not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def sample():
    return playscribe.explain(all=True)


@pytest.fixture(scope="session")
def run():
    """The installed command, with its output piped."""

    def command(*arguments, cwd=None, stdin=None):
        program = Path(sys.executable).with_name("playscribe")
        return subprocess.run(
            [program, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, input=stdin, check=False
        )

    return command
