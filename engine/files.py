"""Bytes from plain and compressed files, and errors that name the file."""

import bz2
import gzip
import hashlib
import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import IO, Any

from engine import limits
from engine.errors import PlayscribeError

CHUNK = 2**20
HEAD = 2**16
PACKINGS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh": bz2.open}
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, compresslevel=4, mtime=0),
    ".xz": partial(lzma.compress, preset=1),
    ".bz2": bz2.compress,
}
BYTE_ORDER_MARK = b"\xef\xbb\xbf"


@contextmanager
def naming(name: Path | str) -> Iterator[None]:
    """Turn whatever goes wrong with a file into one line that begins with its name."""
    try:
        yield
    except PlayscribeError as error:
        raise PlayscribeError(f"{name}: {error}") from error
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise PlayscribeError(f"{name}: the archive is broken or incomplete ({error})") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PlayscribeError(f"{name}: line {line} is not UTF-8 text; save the file as UTF-8") from error
    except OSError as error:
        raise PlayscribeError(f"{name}: {(error.strerror or str(error)).lower()}") from error


@dataclass(frozen=True)
class LogFile:
    """A file that is looked at several times: to tell its kind, to find it in the cache, and to parse it."""

    path: Path

    @cached_property
    def _piped(self) -> bytes:
        with self.path.open("rb") as pipe:
            return read_limited(pipe)

    def _open(self) -> BufferedIOBase:
        return self.path.open("rb") if self.path.is_file() else BytesIO(self._piped)

    @contextmanager
    def _unpacked(self) -> Iterator[BufferedIOBase]:
        with self._open() as stored:
            start = stored.read(8)
            stored.seek(0)
            unpack = next((unpack for sign, unpack in PACKINGS.items() if start.startswith(sign)), None)
            yield unpack(stored) if unpack else stored

    @cached_property
    def head(self) -> bytes:
        with self._unpacked() as content:
            return content.read(HEAD).removeprefix(BYTE_ORDER_MARK).lstrip()

    def read(self) -> bytes:
        with self._unpacked() as content:
            data = read_limited(content, self.version[0] + 1).removeprefix(BYTE_ORDER_MARK)
        if not data or data.isspace():
            raise PlayscribeError("the file is empty")
        return data

    def digest(self) -> bytes:
        _check_size(self.version[0])
        with self._open() as stored:
            return hashlib.file_digest(stored, "sha256").digest()

    @property
    def version(self) -> tuple[int, int]:
        """It differs once the file has been written to."""
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class Files:
    """A log's files, by the role that they play in its format."""

    format: str
    roles: Mapping[str, list[LogFile]]

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def __getitem__(self, role: str) -> LogFile:
        return self.roles[role][0]


def stem_of(name: str) -> str:
    """Without the endings that say what kind of file it is. Other dots belong to the name."""
    return re.sub(r"(?i)(?<=.)(\.tracking)?(\.[a-z][a-z0-9]{1,6})?(\.(gz|xz|bz2))?$", "", name, count=1)


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzip, xz or bzip2."""
    return LogFile(path).read()


def write_whole(path: Path, content: bytes, check: Callable[[], None] = lambda: None) -> None:
    """The file has all of the new content or all of the old, whatever happens. `check` may still refuse."""
    path = path.resolve()  # a link stays a link
    unfinished = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        with unfinished.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, unfinished)
        check()
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def read_limited(stream: IO[bytes] | BufferedIOBase, at_least: int = 0) -> bytes:
    """What is known to be there is read in one piece, which saves copying it."""
    _check_size(at_least - 1)
    content = BytesIO(stream.read(at_least))
    content.seek(0, os.SEEK_END)
    while chunk := stream.read(CHUNK):
        content.write(chunk)
        _check_size(content.tell())
    return content.getvalue()


def _check_size(size: int) -> None:
    limits.MEBIBYTES.check(size / 2**20)


def cut_off_note(line: int | None = None) -> str:
    return f"The log is cut off{f' in line {line}' if line else ''}; it is explained as far as it goes."
