"""Collects each `*.claims.toml` file as tests, one test a claim.

Every run of pytest loads this module, so the rest of gameproof waits until a claim file is met.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

lazy from ..errors import InputError
lazy from ..symbolic.language.claim_file import load
lazy from ..symbolic.language.claims import Claim
lazy from ..terminal import printable
lazy from ..workers import Workers
lazy from .check import DEFAULT_TIMEOUT, Checker, Settings

_WORKERS: pytest.StashKey[Workers] = pytest.StashKey()


def __dir__() -> list[str]:
    # pytest reads every name that a plugin lists, which would set off the lazy imports.
    return [name for name in globals() if name.startswith("pytest_")]


def pytest_addoption(parser: pytest.Parser) -> None:
    summary = "seconds for each claim of a *.claims.toml file (default: 30)"
    parser.getgroup("gameproof").addoption("--claim-timeout", metavar="SECONDS", help=summary)
    parser.addini("claim_timeout", summary)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: a claim of a *.claims.toml file")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimCollector | None:
    if file_path.name.lower().endswith(".claims.toml"):
        return ClaimCollector.from_parent(parent, path=file_path)
    return None


class ClaimCollector(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        seconds = self.config.getoption("claim_timeout") or self.config.getini("claim_timeout")
        try:
            checker = Checker(Settings(timeout=float(seconds or DEFAULT_TIMEOUT)))
        except ValueError:
            raise self.CollectError(f"the claim timeout must be positive, not {seconds}.") from None
        try:
            file = load(self.path)
            if not file.claims and not file.listed:
                raise InputError(f"{file.name}: it holds no claim. Start one with [[claim]].")
        except InputError as error:
            raise self.CollectError(printable(str(error))) from None
        for claim in file.claims:
            name = printable(" ".join(claim.id.split()))
            yield ClaimItem.from_parent(self, name=name, claim=claim, checker=checker)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, checker: Checker, **options: Any) -> None:
        super().__init__(**options)
        self.claim, self.checker = claim, checker
        self.add_marker("claim")

    def runtest(self) -> None:
        result = self.checker.result(self.claim, _workers(self.config))
        self.user_properties.append(("verdict", result.verdict))
        if not result.as_expected:
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        text = self.claim.file.text
        line = text.count("\n", 0, max(text.find(f'"{self.claim.id}"'), 0))
        return self.path, line, f"claim {self.name}"


def _workers(config: pytest.Config) -> Workers:
    """One set of worker processes serves the whole run."""
    if _WORKERS not in config.stash:
        stack = ExitStack()
        config.add_cleanup(stack.close)
        config.stash[_WORKERS] = stack.enter_context(Workers())
    return config.stash[_WORKERS]
