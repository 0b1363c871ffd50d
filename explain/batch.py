"""Many logs: each game once, a bad one skipped, on all cores or on a cluster, and with progress shown."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any, TypeVar

from engine.cache import VARIABLE, code_version, digest, keep, look_up
from engine.errors import PlayscribeError
from engine.readers import SAMPLE, log_name, log_version
from engine.readers.catalogue import find_logs
from explain.analysis import Analysis, analyse, open_model_and_playbook
from explain.identity import Trace
from explain.options import Log, Options, distinct, for_reader
from explain.terminal import with_progress
from grammar.extensions import extensions

Value = TypeVar("Value")
WORTH_PROCESSES = 3  # logs to work on
MOST_PROCESSES = 16  # each holds a game


@dataclass
class Batch:
    given: Sequence[Log]
    options: Options
    scheduler: str | None = None
    skipped: list[str] = field(default_factory=list)  # what was wrong with each log that could not be read
    notes: list[str] = field(default_factory=list)
    _games: list[tuple[Log, Trace]] = field(default_factory=list)

    def __post_init__(self) -> None:
        if any(isinstance(each, list | tuple) and not each for each in self.given):
            raise PlayscribeError("the list of logs is empty")
        self.given = [
            log for each in self.given for log in (each if isinstance(each, list | tuple) else [each])
        ]
        paths = find_logs([Path(log) for log in self.given if isinstance(log, str | PathLike)])
        self.logs: list[Log] = [
            *paths,
            *distinct([log for log in self.given if not isinstance(log, str | PathLike)]),
        ]
        self.logs = self.logs or [SAMPLE]

    def spare_copy(self, log: Log, trace: Trace) -> Log | None:
        """If the game has come before, whichever of its two logs says less."""
        for index, (earlier, known) in enumerate(self._games):
            if trace.is_same_game(known):
                kept, spare = (log, earlier) if trace.says_more(known) else (earlier, log)
                self._games[index] = (log, trace) if kept is log else (earlier, known)
                self.notes.append(f"{log_name(spare)} is the same game as {log_name(kept)}, and counts once.")
                return spare
        self._games.append((log, trace))
        return None

    def skip(self, problem: str) -> None:
        self.skipped.append(problem)
        if len(self.skipped) == len(self.logs):
            raise PlayscribeError(
                problem if len(self.logs) == 1 else f"no log could be read: {'; '.join(self.skipped[:5])}"
            )

    def analyses(self) -> Iterator[Analysis]:
        return (analysis for _, analysis in self.games())

    def games(self) -> Iterator[tuple[Log, Analysis]]:
        """One after another, in this process."""
        if len(self.logs) == 1:
            analysis = analyse(self.logs[0] if self.given else None, self.options)
            self.notes += analysis.notes
            yield self.logs[0], analysis
            return
        model, playbook = open_model_and_playbook(self.options)
        held: dict[int, Analysis] = {}
        # Which of a game's logs to use is known only once all have been read. Files are then read again.
        for log in with_progress(self.logs, len(self.logs)):
            try:
                analysis = Analysis.of(log, self.options, playbook, model)
            except PlayscribeError as error:
                self.skip(str(error))
                continue
            self.spare_copy(log, Trace.of(analysis.match))
            if log is self.logs[-1] or not isinstance(log, Path) or log.is_fifo():
                held[id(log)] = analysis
        for log, _ in with_progress(self._games, len(self._games)):
            analysis = (
                held.pop(id(log)) if id(log) in held else Analysis.of(log, self.options, playbook, model)
            )
            self.notes += [f"{analysis.log}: {note}" for note in analysis.notes]
            yield log, analysis

    def results(
        self,
        kind: type[Value],
        work: Callable[..., Value],
        *arguments: Any,
        logs: Sequence[Log] | None = None,
    ) -> Iterator[tuple[Log, Value]]:
        """`work(analysis, *arguments)` for each log, in order. It is cached, so a run can resume."""
        model, playbook = open_model_and_playbook(self.options)
        versions = [
            code_version(package) for package in ("engine", "perception", "grammar", "playbook", "explain")
        ]
        common = digest([versions, model.version, repr(playbook.plays), work.__name__, repr(arguments)])
        logs = self.logs if logs is None else logs
        keys = [self._key(log, common) for log in logs]
        is_known = [key is not None and look_up(kind, key) is not None for key in keys]
        tasks = [
            (work, log, self.options, arguments)
            for log, known in zip(logs, is_known, strict=True)
            if not known
        ]
        done = with_progress(_run(tasks, self.scheduler), len(tasks))
        for log, key, known in zip(logs, keys, is_known, strict=True):
            value = look_up(kind, key) if key and known else next(done)
            if value is None:  # it left the cache meanwhile
                value = _attempt(work, log, self.options, arguments)
            if isinstance(value, str):
                self.skip(value)
                continue
            if key and not known and key == self._key(log, common):
                keep(kind, key, value)
            yield log, value
        next(done, None)

    def _key(self, log: Log, common: bytes) -> list[bytes] | None:
        """None where a result cannot be known again, or where reading the log will say what is wrong."""
        if not isinstance(log, Path) or not log.exists() or log.is_fifo() or extensions():
            return None
        try:
            version = log_version(log, for_reader(self.options))
        except PlayscribeError:
            return None
        return [common, *version] if version else None


def _attempt(work: Callable[..., Value], log: Log, options: Options, arguments: Sequence[Any]) -> Value | str:
    """What is wrong with the log, if it cannot be read."""
    model, playbook = open_model_and_playbook(options)
    try:
        analysis = Analysis.of(log, options, playbook, model)
    except PlayscribeError as error:
        return str(error)
    return work(analysis, *arguments)


def _run(tasks: list[tuple[Any, ...]], scheduler: str | None) -> Iterator[Any]:
    if scheduler and tasks:
        from explain.cluster import run_on_cluster

        yield from run_on_cluster(_attempt, tasks, scheduler)
    elif len(tasks) < WORTH_PROCESSES or extensions() or not all(isinstance(task[1], Path) for task in tasks):
        yield from (_attempt(*task) for task in tasks)
    else:
        from joblib import Parallel, cpu_count, delayed

        workers = Parallel(min(cpu_count(), MOST_PROCESSES, len(tasks)), return_as="generator", batch_size=1)
        context = Path.cwd(), os.environ.get(VARIABLE)
        with _deaf_to_ctrl_c():
            results = workers(delayed(_attempt_in)(*context, task) for task in tasks)
        yield from results


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers that start meanwhile stay so. They are stopped from here, with no traceback of their own."""
    if current_thread() is not main_thread():
        yield
        return
    listener = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, listener)


def _attempt_in(folder: Path, cache: str | None, task: tuple[Any, ...]) -> Any:
    """A worker outlives the call that started it, so it is told again where it is."""
    os.chdir(folder)
    os.environ[VARIABLE] = cache or ""
    return _attempt(*task)
