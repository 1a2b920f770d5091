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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["José,Zoë\n", "€,£\n", "±,×\n§,¶\n", "1 2\n" * 5000 + "é 3\n"])
def test_text_is_read_as_excel_and_editors_save_it(text, encoding, tmp_path):
    (tmp_path / "saved").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "saved", max_bytes=10**6) == text


def test_signs_in_utf_8_are_not_taken_for_another_encoding(tmp_path):
    write_whole(tmp_path / "saved", "a−1 ≤ θ")
    assert read_text(tmp_path / "saved", max_bytes=100) == "a−1 ≤ θ"
