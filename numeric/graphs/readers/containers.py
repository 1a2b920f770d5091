"""The text in a data file, which may be compressed, or be one sheet of a workbook."""

import io
import os
import re
from collections.abc import Callable
from typing import IO, Any
lazy import bz2
lazy import csv
lazy import gzip
lazy import lzma
lazy import zipfile
lazy from compression import zstd

lazy from python_calamine import CalamineWorkbook

from ....errors import InputError, TooLargeError, suggestion
from ....files import StrPath, decoded, read_bytes
from .advice import option

MAX_BYTES = 500_000_000
MAX_SHEET_CELLS = 50_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": lambda file: gzip.open(file),  # noqa: SIM115
    b"BZh91AY": lambda file: bz2.open(file),  # noqa: SIM115
    b"\xfd7zXZ": lambda file: lzma.open(file),  # noqa: SIM115
    b"\x28\xb5\x2f\xfd": lambda file: zstd.open(file),
}
_SHEET = re.compile(r"(?i)(.*\.(?:xls[xmb]?|ods)):([^/\\]+)")


def read_data(path: StrPath, sheet: str | None = None) -> tuple[str, str]:
    """The file's one text, or that of the wanted sheet, and the sheet's name."""
    return _chosen(read_sheets(path), os.fspath(path), sheet)


def read_sheets(path: StrPath) -> dict[str, str]:
    """Each sheet that is not empty, as CSV. A text file is one sheet without a name.

    A path such as `book.xlsx:Ties` names one sheet.
    """
    name = os.fspath(path)
    if not os.path.exists(name) and (named := _SHEET.fullmatch(name)):
        text, title = read_data(*named.groups())
        return {title: text}
    data = read_bytes(name, max_bytes=MAX_BYTES)
    try:
        data = _unpacked(data, name)
        if data.startswith((_ZIP, _OLD_EXCEL)):
            return _sheets(data)
    except InputError:
        raise
    except BaseException as error:
        # Each library has errors of its own, and a panic in Rust is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"{name}: is damaged, or is no workbook or archive: {error}") from None
    return {"": decoded(data, name)}


def _unpacked(data: bytes, name: str) -> bytes:
    start = re.sub(rb"^BZh\d", b"BZh9", data[:8])  # The digit is the size of a block.
    for opener in (opener for magic, opener in _OPENERS.items() if start.startswith(magic)):
        with opener(io.BytesIO(data)) as file:
            data = file.read(MAX_BYTES + 1)
        _limit(len(data), name)
    if not data.startswith(_ZIP):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _limit(sum(member.file_size for member in archive.infolist()), name)
        members = [x for x in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", x)]
        if {"[Content_Types].xml", "content.xml"}.isdisjoint(members):
            if len(members) != 1:
                listed = ", ".join(members[:10])
                raise InputError(f"{name}: holds several files ({listed}). Unpack the one to read.")
            return archive.read(members[0])
        for member in (member for member in members if member.startswith("xl/worksheets/")):
            _limit_cells(archive.read(member), name)
    return data


def _limit(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"{name}: unpacks to more than the limit of {MAX_BYTES:,} bytes.")


def _limit_cells(sheet: bytes, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far cell could take all memory."""
    letters = set(re.findall(rb'\br="([A-Z]{1,3})\d', sheet)) or {b"A"}
    columns = max(sum((x - 64) * 26**k for k, x in enumerate(word[::-1])) for word in letters)
    rows = max(map(int, re.findall(rb'\br="[A-Z]*(\d{1,9})"', sheet)), default=0)
    if rows * columns > MAX_SHEET_CELLS:
        raise TooLargeError(f"{name}: a sheet spans over {MAX_SHEET_CELLS:,} cells, the limit.")


def _sheets(data: bytes) -> dict[str, str]:
    book, texts = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
    for title in book.sheet_names:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        rows, text = sheet.to_python(skip_empty_area=False), io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([*map(_cell, row)] for row in rows)
        texts[title] = text.getvalue()
    return {title: text for title, text in texts.items() if text.strip(',"\n')} or {"": ""}


def _chosen(sheets: dict[str, str], name: str, wanted: str | None) -> tuple[str, str]:
    for title, text in sheets.items():
        if len(sheets) == 1 or title.casefold() == (wanted or "").casefold():
            return text, title
    likely = min(sheets, key=lambda title: not re.search("(?i)edge|tie|link|arc", title))
    hint = f"None is named `{wanted}`. {suggestion(wanted, sheets)} " if wanted else ""
    raise InputError(
        f"{name}: has the sheets {', '.join(f'`{title}`' for title in sheets)}. {hint}Choose the "
        f"graph's with {option('relation', likely)}, or name any sheet as in `{name}:{likely}`."
    )


def _cell(value: Any) -> Any:
    # Excel shows 15 digits. The rest is the noise of its formulas.
    return f"{value:.15g}" if isinstance(value, float) else value
