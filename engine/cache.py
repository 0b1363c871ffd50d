"""Results kept on disk under a digest of all that they depend on.

The cache is only ever a short cut: an entry that is missing, damaged or cannot be written is worked out anew.
"""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

import msgspec
import numpy as np
from platformdirs import user_cache_path

Value = TypeVar("Value")

VARIABLE = "PLAYSCRIBE_CACHE"
MAX_BYTES = 2**31
SMALL = 2**20  # bytes; such entries sum up large ones, and go last
SUFFIX = ".playscribe-cache"  # nothing else in the folder is ever deleted
CHECK_BYTES = 4


def cached(
    kind: type[Value],
    depends_on: Iterable[bytes],
    compute: Callable[[], Value],
    still_valid: Callable[[], bool] = lambda: True,
) -> Value:
    """`compute()`, or what it gave before. `still_valid` says that its inputs did not change meanwhile."""
    depends_on = list(depends_on)
    if (known := look_up(kind, depends_on)) is not None:
        return known
    value = compute()
    with suppress(OSError):
        if still_valid() and keep(kind, depends_on, value):
            stored = look_up(kind, depends_on)  # so that the first answer has the same digest as later ones
            return value if stored is None else stored
    return value


def look_up(kind: type[Value], depends_on: Iterable[bytes]) -> Value | None:
    with suppress(OSError, ValueError):
        return _load(path, kind) if (path := _path(kind, depends_on)) else None
    return None


def keep(kind: type[Value], depends_on: Iterable[bytes], value: Value) -> bool:
    with suppress(OSError, ValueError):
        if path := _path(kind, depends_on):
            _store(path, value)
            _trim(path.parent)
            return True
    return False


def _path(kind: type, depends_on: Iterable[bytes]) -> Path | None:
    setting = os.environ.get(VARIABLE)
    if setting == "off":
        return None
    folder = Path(setting).expanduser() if setting else user_cache_path("playscribe")
    return folder / f"{digest([repr(kind), *depends_on]).hex()}{SUFFIX}"


@cache
def code_version(package: str, *libraries: str) -> bytes:
    """A digest of one of our packages' source, and of the installed libraries that it works through."""
    version = hashlib.sha256()
    for source in sorted((Path(__file__).parent.parent / package).rglob("*.py")):
        version.update(source.read_bytes())
    for library in libraries:
        spec = find_spec(library)
        installed = Path(spec.origin).stat().st_mtime_ns if spec and spec.origin else None
        version.update(f"{library} {installed}".encode())
    return version.digest()


def digest(value: object) -> bytes:
    """Of anything that the cache could hold."""
    return hashlib.sha256(msgspec.msgpack.encode(value, enc_hook=_encode_array)).digest()


def _check(path: Path, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(path.name.encode())).to_bytes(CHECK_BYTES)


def _load(path: Path, kind: type[Value]) -> Value:
    stored = memoryview(path.read_bytes())
    if stored[:CHECK_BYTES] != _check(path, stored[CHECK_BYTES:]):
        raise ValueError("the entry is damaged")
    value = msgspec.msgpack.decode(stored[CHECK_BYTES:], type=kind, dec_hook=_decode_array)
    with suppress(OSError):
        path.touch()  # the entries that were used longest ago go first
    return value


def _store(path: Path, value: object) -> None:
    content = msgspec.msgpack.encode(value, enc_hook=_encode_array)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, suffix=SUFFIX, delete=False) as file:
        try:
            file.writelines([_check(path, content), content])
            file.close()
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)


def _trim(folder: Path) -> None:
    entries = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(FileNotFoundError):  # another process may be trimming too
            entries.append((path.stat(), path))
    total = 0
    for status, path in sorted(entries, key=lambda entry: (entry[0].st_size > SMALL, -entry[0].st_mtime)):
        total += status.st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)


def _encode_array(array: Any) -> Any:
    return (
        array.item()
        if isinstance(array, np.generic)
        else (array.dtype.str, array.shape, np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    )


def _decode_array(_: type, stored: Any) -> Any:
    dtype, shape, content = stored
    return np.frombuffer(content, dtype).reshape(shape)
