"""The derived words, read from `prelude.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from .signatures import Signature


@dataclass(frozen=True)
class Word:
    signature: Signature
    means: str
    notation: str = ""


def read_words(text: str) -> dict[str, list[Word]]:
    """Each name with its definitions, which differ in the kinds of their parameters."""
    words: dict[str, list[Word]] = {}
    for head, entry in tomllib.loads(text).items():
        signature = Signature.read(head)
        words.setdefault(signature.name, []).append(Word(signature, **entry))
    return words


WORDS = read_words(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
