"""Bytes to text, whichever editor saved them."""

import codecs
import os
import stat
import zlib
from pathlib import Path
from typing import NamedTuple

from perseus_core.errors import DirectiveError, MissingFileError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SNIFFED_BYTES = 8192
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Decoded(NamedTuple):
    text: str
    note: str = ""
    """Set when the encoding had to be guessed."""


def read_bytes(path: str | Path, shown: str, limit: int | None, limit_key: str = "") -> bytes:
    """The content of a regular file. A FIFO or a device is refused without waiting on it."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise DirectiveError(f"{shown} is a folder, not a file", "name a file inside it")
        if not stat.S_ISREG(status.st_mode):
            raise DirectiveError(f"{shown} is not a regular file", "pipes and devices are never read")
        if limit is not None and status.st_size > limit:
            raise DirectiveError(f"{shown} has {status.st_size:,} bytes, over the limit of {limit:,}", limit_key)
        with open(os.open(path, _OPEN_FLAGS), "rb", buffering=0) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        raise MissingFileError(f"{shown} does not exist", "paths start at the workspace") from None
    except OSError as error:
        raise DirectiveError(f"{shown} cannot be read: {error.strerror}") from None


def read_text_file(path: Path, limit: int | None = 64 * 1024 * 1024) -> str:
    """A file's text, however it was saved, for code that has no `Context`."""
    return decode_file(read_bytes(path, str(path), limit), str(path)).text


def decode_file(data: bytes, shown: str) -> Decoded:
    """Text with LF line ends and no byte order mark. Binary content is refused."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "") if data[:1] in b"\xff\xfe\0" else ""
    if encoding:
        return Decoded(unix_newlines(data.decode(encoding, "replace")))
    head = data[:_SNIFFED_BYTES]
    if b"\0" not in head:
        return decode(data, shown)
    if any(side.count(0) > len(side) * 0.9 for side in (head[::2], head[1::2])) and b"\0\0" not in head:
        raise DirectiveError(f"{shown} looks like UTF-16 without a byte order mark", "save it as UTF-8")
    raise DirectiveError(f"{shown} is a binary file", "only text can be shown")


def decode(data: bytes, shown: str = "") -> Decoded:
    """UTF-8, with any byte that is not taken as Windows-1252."""
    try:
        text, note = data.decode(), ""
    except UnicodeDecodeError:
        text = data.decode("utf-8", "surrogateescape").translate(_stray_bytes())
        note = f"{shown} is not UTF-8 and was read as Windows-1252"
    return Decoded(unix_newlines(text.removeprefix("\ufeff")), note)


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def stamp(path: str | Path) -> str:
    """Changes whenever the file or the folder's listing does; empty if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"


def variable_stamp(value: str | None, secret: bool) -> str:
    """Changes with the value. Of a secret it keeps too little to guess from."""
    if value is None:
        return ""
    data = value.encode("utf-8", "replace")
    return f"{zlib.crc32(data) & 0xFFFF:x}" if secret else f"{zlib.crc32(data):x}:{len(data)}"


def _stray_bytes() -> dict[int, str]:
    return {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
