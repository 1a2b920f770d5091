"""`gameproof init`: a commented claim file to start from."""

import argparse
import os
import shlex
from pathlib import Path

from ...errors import InputError
from ...files import write_whole
from ...terminal import show, show_json

_SUFFIX = ".claims.toml"
_DEFAULT = f"paper{_SUFFIX}"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default=_DEFAULT, help=f"a new file, or a folder (default: {_DEFAULT})"
    )


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.file)
    if os.path.isdir(path):
        path /= _DEFAULT
    elif not path.suffix and not os.path.lexists(path):
        path = path.with_name(path.name + _SUFFIX)
    template = Path(__file__).with_name(f"starter{_SUFFIX}").read_text("utf-8")
    try:
        # To take the name is one step, so nothing that appears meanwhile is overwritten.
        path.touch(exist_ok=False)
    except FileExistsError:
        raise InputError(
            f"{path}: exists already, and is left as it is. Name a new file."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
    try:
        write_whole(path, template)
    except BaseException:
        path.unlink()
        raise
    if arguments.json:
        show_json({"file": str(path)})
    else:
        show(f"Wrote {path}. Check it with:\n  gameproof check {shlex.quote(str(path))}")
    return 0
