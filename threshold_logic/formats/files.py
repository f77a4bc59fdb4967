"""Opening files: gzip within bounds, text decoding, and writes that are all or nothing."""

from __future__ import annotations

import errno
import gzip
import io
import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO, TypeAlias, cast

from threshold_logic.core import (
    InputTypeError,
    LimitError,
    MissingFileError,
    ParseError,
    ThresholdLogicError,
)
from threshold_logic.core.progress import Progress
from threshold_logic.core.text import printable

PathLike: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 2 << 30
MAX_GZIP_RATIO = 250  # netlists shrink 3 to 30 times
_GZIP_ALLOWANCE = 64 << 20  # this much may unpack at any ratio
_LINES_PER_WRITE = 4096


class FileAccessError(ThresholdLogicError, OSError):
    """The system refused to read or write a file."""


class FileLimitError(ParseError, LimitError):
    """A file describes something past one of the stated limits."""


def path_text(path: PathLike) -> str:
    """The path as text."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"a path must be text or a Path, not {type(path).__name__}")
    return os.fsdecode(path)


def missing_file(name: str) -> MissingFileError:
    """The error for a path that names nothing."""
    return MissingFileError(f"{printable(name)}: no such file; check the path")


def is_gzipped(path: str) -> bool:
    """Whether the name ends in `.gz`."""
    return path.lower().endswith(".gz")


@contextmanager
def open_bytes(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file as a stream of bytes, unpacking it if its name ends in `.gz`."""
    name = path_text(path)
    try:
        stream = gzip.open(name) if is_gzipped(name) else open(name, "rb")  # noqa: SIM115
    except FileNotFoundError:
        raise missing_file(name) from None
    except OSError as error:
        raise FileAccessError(f"cannot read {printable(name)}: {error.strerror}") from None
    try:
        with stream:
            yield cast("BinaryIO", stream)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ParseError(f"the gzip data is damaged or cut off ({error})", name) from None


def read_bytes(path: PathLike) -> bytes:
    """The whole of a file. One that is past the limits is refused before it is held in memory."""
    name = path_text(path)
    with open_bytes(name) as stream:
        if is_gzipped(name):
            _measure_gzip(stream, name)
            stream.seek(0)
        else:
            _check_size(os.fstat(stream.fileno()).st_size, name)
        return stream.read()


def _measure_gzip(stream: BinaryIO, name: str) -> None:
    size = 0
    while chunk := stream.read(1 << 20):
        size += len(chunk)
        _check_size(size, name)
        consumed = os.lseek(stream.fileno(), 0, os.SEEK_CUR)
        if size > max(_GZIP_ALLOWANCE, MAX_GZIP_RATIO * consumed):
            raise FileLimitError(
                f"the gzip data expands more than {MAX_GZIP_RATIO} times, which is the limit; "
                "if you trust the file, unpack it first",
                name,
            )


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise FileLimitError(f"the file is past the limit of {MAX_FILE_BYTES >> 30} GiB", name)


def decoded(data: bytes, source: str) -> str:
    """UTF-8 as text, without a byte-order mark and with every line ending as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise not_utf8(source, error.object.count(b"\n", 0, error.start) + 1) from None


def not_utf8(source: str, line: int) -> ParseError:
    """The error for bytes that do not decode."""
    return ParseError("the file is not UTF-8 text; save it with the UTF-8 encoding", source, line)


def encoded_lines(lines: Iterable[str]) -> Iterator[bytes]:
    """Lines as UTF-8, joined into pieces that are quick to write."""
    remaining = iter(lines)
    while batch := list(islice(remaining, _LINES_PER_WRITE)):
        yield ("\n".join(batch) + "\n").encode(errors="backslashreplace")  # as JSON escapes it


def write_atomically(path: PathLike, content: str | bytes | Iterable[bytes]) -> None:
    """Write text, bytes or a stream of bytes; after any failure the old file is as it was."""
    if isinstance(content, str | bytes):
        content = [content.encode() if isinstance(content, str) else content]
    with _atomic_output(path) as stream, Progress("Writing") as progress:
        for piece in content:
            stream.write(piece)
            progress.advance(len(piece))


@contextmanager
def _atomic_output(path: PathLike) -> Iterator[BinaryIO]:
    """A stream that becomes the file only if the block ends well. A `.gz` name is gzipped."""
    name = path_text(path)
    try:
        with _replacing(name) as stream:
            if is_gzipped(name):
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                    yield cast("BinaryIO", packed)
            else:
                yield stream
    except (ThresholdLogicError, BrokenPipeError):
        raise
    except FileNotFoundError:
        raise MissingFileError(
            f"cannot write {printable(name)}: its folder does not exist; make it first"
        ) from None
    except OSError as error:
        raise FileAccessError(f"cannot write {printable(name)}: {error.strerror}") from None


@contextmanager
def _replacing(name: str) -> Iterator[BinaryIO]:
    mode = os.stat(name).st_mode if os.path.exists(name) else None
    if mode is not None and not stat.S_ISREG(mode):  # a pipe or a device cannot be replaced
        with open(name, "wb") as stream:
            yield stream
        return
    if mode is not None and not os.access(name, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    target = os.path.realpath(name)  # so that a link stays a link
    temporary = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            if mode is not None:
                os.chmod(temporary, stat.S_IMODE(mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
