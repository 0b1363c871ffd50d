"""Per-log work on a Dask cluster. Its workers need playscribe, and must see the files at the same paths."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from engine.errors import PlayscribeError, needing
from explain.options import paths_of

CONNECTING = 10  # seconds
AHEAD = 4  # tasks for each of the workers' threads; results wait in memory until it is their turn


def run_on_cluster(
    attempt: Callable[..., Any], tasks: Sequence[tuple[Any, ...]], address: str
) -> Iterator[Any]:
    """In order. The scheduler gives a dead worker's tasks to another."""
    with needing("cluster"):
        from distributed import Client, KilledWorker
    try:
        client = Client(address, timeout=CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PlayscribeError(f"no Dask scheduler answers at {address}") from error
    with client:
        ahead = AHEAD * max(sum(client.nthreads().values()), 1)
        futures: dict[int, Any] = {}
        for index, task in enumerate(tasks):
            for later in (n for n in range(index, min(index + ahead, len(tasks))) if n not in futures):
                futures[later] = client.submit(attempt, *_absolute(*tasks[later]), pure=False)
            try:
                yield futures.pop(index).result()
            except KilledWorker:
                yield f"{task[1]}: every worker that tried it died"


def _absolute(work: Any, log: Any, options: dict[str, Any], arguments: Any) -> tuple[Any, ...]:
    lists = {
        name: [path.resolve() for path in paths_of(options[name])]
        for name in ("playbook", "python")
        if name in options
    }
    files = {
        name: Path(options[name]).resolve()
        for name in ("model", "roster", "events")
        if isinstance(options.get(name), str | Path)
    }
    return work, log.resolve() if isinstance(log, Path) else log, options | lists | files, arguments
