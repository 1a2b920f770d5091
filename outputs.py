"""Files that users ask for. An output replaces only what gameproof wrote, and nobody has edited.

A document ends in a comment that holds a digest of the rest. JSON has a `gameproof` key, and a PNG
or an .nfg file names its writer near its start. CSV has no place for a mark, so a table is known
by its first columns.
"""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
lazy import hashlib

from .errors import InputError
from .files import StrPath, write_whole

MARK = "Written by gameproof"
PICTURES = ("svg", "png", "pdf")

_COMMENTS = {
    **dict.fromkeys(["html", "md", "svg"], "<!-- {} -->\n"),
    **dict.fromkeys(["tex", "pdf"], "% {}\n"),
    **dict.fromkeys(["py", "toml"], "# {}\n"),
    "smt2": "; {}\n",
}
_SPELLINGS = {"htm": "html", "markdown": "md"}
_KNOWN = {*_COMMENTS, *PICTURES, "csv", "json", "nfg", "toml", "xlsx", "docx", "jpg", "jpeg", "eps"}


def _suffix(path: StrPath) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    return _SPELLINGS.get(suffix, suffix)


def kind_of(path: StrPath, kinds: Collection[str]) -> str:
    """The format that the name asks for. A sole format also takes a name such as `out.txt`."""
    suffix = _suffix(path)
    if suffix in kinds:
        return suffix
    if len(kinds) == 1 and suffix not in _KNOWN:
        return next(iter(kinds))
    *others, last = (f".{kind}" for kind in kinds)
    listed = f"{', '.join(others)} or {last}" if others else last
    raise InputError(f"{path}: the name must end in {listed}.")


def _seal(content: bytes, kind: str) -> bytes:
    # Git may change line ends, which is no edit.
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]
    return _COMMENTS[kind].format(f"{MARK}, {digest}").encode()


def is_ours(path: StrPath, kind: str, columns: Sequence[str] = ()) -> bool:
    with open(path, "rb") as file:
        if kind in _COMMENTS:
            *lines, last = file.readlines() or [b""]
            return last.strip() == _seal(b"".join(lines), kind).strip()
        start = file.read(2**16)
    if kind == "json":
        return bool(re.match(rb'\s*\{\s*("format":\s*\d+,\s*)?"gameproof":\s*"\d', start))
    if kind == "csv":
        header = start.partition(b"\n")[0].rstrip().split(b",")
        return bool(columns) and header[: len(columns)] == [name.encode() for name in columns]
    return MARK.encode() in start


def check_output(path: StrPath, kinds: Collection[str], columns: Sequence[str] = ()) -> str:
    """The format to write, once it is clear that writing will work and will destroy nothing."""
    kind, given, target = kind_of(path, kinds), Path(path), Path(path).resolve()
    if given.exists() and not given.is_file() and not given.is_dir():
        return kind  # A pipe or a device.
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{path}: cannot be written. Name a file in a folder that exists.")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        raise InputError(f"{path}: cannot be written, since its folder is read-only.")
    if target.exists():
        if not target.stat().st_mode & 0o222 or not os.access(target, os.R_OK | os.W_OK):
            raise InputError(f"{path}: is read-only. Choose a new name.")
        if target.stat().st_size and not is_ours(target, kind, columns):
            raise InputError(
                f"{path}: exists, and gameproof did not write it as it stands. "
                "Choose a new name, or delete the file."
            )
    return kind


def write_output(
    path: StrPath, content: str | bytes, kind: str, columns: Sequence[str] = ()
) -> None:
    check_output(path, [kind], columns)
    data = content.encode() if isinstance(content, str) else content
    if kind in _COMMENTS:
        data = data if data.endswith(b"\n") else data + b"\n"
        data += _seal(data, kind)
    write_whole(path, data)
