from pathlib import Path

import pytest

import gameproof
from gameproof.verify import amendments

FILES = sorted((Path(__file__).parents[2] / "examples").glob("*.claims.toml"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_claim_gets_its_expected_verdict(path, monkeypatch):
    # The search for corrections takes far longer than the verdicts, and is tested elsewhere.
    monkeypatch.setattr(amendments, "repair", lambda *_, **__: None)
    report = gameproof.check_file(path, timeout=120)
    assert all(result.claim.expect for result in report)
    assert [str(result) for result in report if not result.as_expected] == []
