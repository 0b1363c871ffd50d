"""Bytes from plain and compressed files, and errors that name the file."""

import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import IO

from engine.errors import PlayscribeError

MAX_BYTES = 2**30
CHUNK = 2**24


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a file into one line that begins with its name."""
    try:
        yield
    except PlayscribeError as error:
        raise PlayscribeError(f"{path}: {error}") from error
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise PlayscribeError(f"{path}: the archive is broken or incomplete ({error})") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PlayscribeError(f"{path}: line {line} is not UTF-8 text; save the file as UTF-8") from error
    except OSError as error:
        raise PlayscribeError(f"{path}: {(error.strerror or str(error)).lower()}") from error


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzip or xz."""
    with path.open("rb") as file:
        data = read_limited(file)
    for signature, unpack in ((b"\x1f\x8b", gzip.open), (b"\xfd7zXZ", lzma.open)):
        if data.startswith(signature):
            with unpack(BytesIO(data), "rb") as packed:
                data = read_limited(packed)
    if not data or data.isspace():
        raise PlayscribeError("the file is empty")
    return data


def read_limited(stream: IO[bytes] | BufferedIOBase) -> bytes:
    content = BytesIO()
    while chunk := stream.read(CHUNK):
        content.write(chunk)
        if content.tell() > MAX_BYTES:
            raise PlayscribeError(f"it unpacks to more than the limit of {MAX_BYTES >> 20} MiB")
    return content.getvalue()
