"""Reading users' files, and writing ours whole or not at all."""

import os
import secrets
from pathlib import Path

from .errors import InputError, TooLargeError

StrPath = str | os.PathLike[str]


def read_text(path: StrPath, *, max_bytes: int) -> str:
    """A UTF-8 file's text, without a byte-order mark and with every line end as a newline."""
    try:
        if Path(path).stat().st_size <= max_bytes:
            with open(path, encoding="utf-8-sig") as file:
                # A pipe or a device has no size, so the read is bounded too.
                text = file.read(max_bytes + 1)
            if len(text) <= max_bytes:
                return text
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    raise TooLargeError(f"{path}: is larger than the limit of {max_bytes:,} bytes.")


def write_whole(path: StrPath, content: str | bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one as it was."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path).resolve()
    draft = target.parent / f".gameproof-{secrets.token_hex(6)}"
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
