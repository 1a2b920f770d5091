import bz2
import gzip
import lzma
import zipfile
from compression import zstd
from fractions import Fraction as F

import openpyxl
import pytest

from gameproof import InputError, TooLargeError, read_graph
from gameproof.numeric.graphs.readers import containers

TEXT = "source,target\nZoë,Bo\nBo,Cy\n"
PATH = {("Bo", "Zoë"): 1, ("Bo", "Cy"): 1}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_excels_encodings_and_compression(tmp_path, links, encoding, pack):
    (tmp_path / "ties").write_bytes(pack(TEXT.encode(encoding)))
    assert links(read_graph(tmp_path / "ties")) == PATH


def test_an_archive_holds_one_file(tmp_path, links):
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.writestr("data/g.csv", TEXT)
        archive.writestr("__MACOSX/._g.csv", "")
    assert links(read_graph(tmp_path / "g.zip")) == PATH
    with zipfile.ZipFile(tmp_path / "g.zip", "a") as archive:
        archive.writestr("README", "")
    with pytest.raises(InputError, match="several files"):
        read_graph(tmp_path / "g.zip")


def test_the_limit_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "MAX_BYTES", 1000)
    (tmp_path / "g.gz").write_bytes(gzip.compress(b"1 2\n" * 1000))
    with pytest.raises(TooLargeError, match="unpacks to more"):
        read_graph(tmp_path / "g.gz")


@pytest.mark.parametrize("data", [gzip.compress(TEXT.encode())[:-9], b"PK\x03\x04x"])
def test_a_damaged_container_is_named(tmp_path, data):
    (tmp_path / "g").write_bytes(data)
    with pytest.raises(InputError, match="is damaged"):
        read_graph(tmp_path / "g")


def test_a_workbook_with_ties_and_people(tmp_path, links):
    ties = [["Ties"], [], [None, "from", "to", "weight"], [None, 1, 2, 0.1 + 0.2], [None, 2, 4, 1]]
    people = [["id", "cost"], *([k, k / 10] for k in range(1, 5))]
    path = workbook(tmp_path / "b.xlsx", People=people, Ties=ties)
    with pytest.raises(InputError, match="--relation Ties"):
        read_graph(path)
    network = read_graph(path, relation="Ties", node_table=f"{path}:People")
    assert links(network) == {(1, 2): F(3, 10), (2, 4): 1}
    assert network.attributes["cost"][2] == F(3, 10)


def test_one_far_cell_does_not_take_all_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(TooLargeError, match="spans"):
        read_graph(tmp_path / "b.xlsx")
