"""How a command hands over its result: paths are checked before the work, and written first."""

import argparse
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...display import Part, Shown, as_dict, as_text
from ...errors import InputError
from ...outputs import PICTURES, check_output, kind_of
from ...terminal import show, show_json


@dataclass(frozen=True)
class Destination:
    """The value of an option that names a file to write."""

    path: str
    kinds: Collection[str]
    columns: Sequence[str] = ()

    @property
    def kind(self) -> str:
        return kind_of(self.path, self.kinds)

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.path


def destination(kinds: Collection[str], columns: Sequence[str] = ()) -> Callable[[str], Any]:
    """The `type` of an option that names a file to write."""
    return lambda path: Destination(path, kinds, columns)


def add_outputs(parser: argparse.ArgumentParser, result: type[Shown]) -> None:
    """`--save`, and its short forms `--csv` and `--plot`."""
    options = {"save": result.formats(), "csv": ("csv",)}
    if "svg" in result.formats():
        options["plot"] = PICTURES
    group = parser.add_argument_group("files to write")
    for option, kinds in options.items():
        group.add_argument(
            f"--{option}",
            dest="saved",
            action="append",
            default=[],
            type=destination(kinds, result.csv_columns),
            metavar="FILE",
            help=f"write the result as {', '.join(f'.{kind}' for kind in kinds)}",
        )


def _values(arguments: argparse.Namespace) -> Iterator[Any]:
    for value in vars(arguments).values():
        yield from value if isinstance(value, list) else [value]


def check_destinations(arguments: argparse.Namespace) -> None:
    values = list(_values(arguments))
    # Any other argument may name an input, as may the end of `cost=@people.csv`.
    taken = [
        name for text in values if isinstance(text, str) for name in {text, text.partition("@")[2]}
    ]
    for output in (value for value in values if isinstance(value, Destination)):
        target = Path(output).resolve()
        if not target.is_char_device() and any(Path(name).resolve() == target for name in taken):
            raise InputError(f"{output}: is an input or another output. Choose a new name.")
        # An option such as --sweep makes the command give another kind of table.
        columns = getattr(arguments, "csv_columns", None) or output.columns
        check_output(output, output.kinds, columns)
        taken.append(output.path)


def deliver(arguments: argparse.Namespace, result: Shown, context: Sequence[Part] = ()) -> None:
    """Write the files, and then print the context, such as which graph was read, and the result."""
    refusals = []
    for output in arguments.saved:
        try:
            result.save(output, output.kind)
        except InputError as refusal:  # There may turn out to be nothing to draw.
            refusals.append(refusal)
    parts = [*context, *result.describe()]
    if not arguments.json:
        show(as_text(parts))
    elif not refusals:
        show_json(as_dict(parts))
    if refusals:
        raise refusals[0]
