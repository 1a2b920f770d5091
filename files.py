"""Reading users' files, and writing ours whole or not at all."""

import os
from pathlib import Path

lazy import charset_normalizer

from .errors import InputError, TooLargeError

type StrPath = str | os.PathLike[str]


def read_bytes(path: StrPath, *, max_bytes: int) -> bytes:
    try:
        if Path(path).stat().st_size <= max_bytes:
            with open(path, "rb") as file:
                # A pipe or a device has no size, so the read is bounded too.
                data = file.read(max_bytes + 1)
            if len(data) <= max_bytes:
                return data
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    raise TooLargeError(f"{path}: is larger than the limit of {max_bytes:,} bytes.")


def decoded(data: bytes, name: StrPath) -> str:
    """The text, without a byte-order mark and with every line end as a newline."""
    # With a sample this small, only what decodes counts. Judged by looks, `a−1` is Windows-1252.
    text = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if text is None:
        raise InputError(f"{name}: is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: StrPath, *, max_bytes: int) -> str:
    return decoded(read_bytes(path, max_bytes=max_bytes), path)


def write_whole(path: StrPath, content: str | bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path).resolve()
    draft = target.parent / f".gameproof-{os.urandom(6).hex()}"
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # A pipe or a device must not be replaced.
            return
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
