import os

import pytest

from gameproof import InputError, TooLargeError
from gameproof.files import read_text, write_whole


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "report", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_whole(tmp_path / "report", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "report").touch(mode=0o600)
    write_whole(tmp_path / "report", "new")
    assert (tmp_path / "report").stat().st_mode & 0o777 == 0o600


def test_a_file_past_the_limit_is_refused(tmp_path):
    write_whole(tmp_path / "long", "x" * 11)
    assert len(read_text(tmp_path / "long", max_bytes=11)) == 11
    with pytest.raises(TooLargeError, match="10 bytes"):
        read_text(tmp_path / "long", max_bytes=10)
