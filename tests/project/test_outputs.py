"""No output destroys anything, and one description gives every form of a result."""

import csv
import json
import os
import pickle
import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction

import pytest

from gameproof import InputError
from gameproof.display import Column, Fact, Shown, Table, profile_text
from gameproof.escaping import as_latex, with_accents_built

CLAIMS = '[variables]\nx = "real"\n[[claim]]\nid = "a"\nsays = "{}"\n'


@dataclass(frozen=True, repr=False)
class Scores(Shown):
    csv_columns = ("name", "score")
    name: str = "=1+1 <b>\nforged"

    def describe(self):
        rows = [{"name": self.name, "score": Fraction(3, 4)}]
        columns = [Column("name", "name"), Column("score", "score")]
        return [Fact("best", Fraction(3, 4), "best"), Table("rows", rows, columns)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_one_description_gives_every_form(tmp_path):
    scores = pickle.loads(pickle.dumps(Scores()))
    assert "3/4 (0.75)" in str(scores) and "\nforged" not in str(scores)
    assert scores.to_dict() == {"best": "3/4", "rows": [{"name": scores.name, "score": "3/4"}]}
    assert "<b>\n" not in scores._repr_html_()
    for name in ("s.csv", "s.json", "s.tex"):
        scores.save(name)
        scores.save(name)  # Its own file may be replaced.
    with open("s.csv", newline="") as file:
        assert [*csv.reader(file)][1] == [f"'{scores.name}", "0.75"]
    assert json.loads((tmp_path / "s.json").read_text())["best"] == "3/4"
    with pytest.raises(InputError, match="must end in"):
        scores.save("s.pdf")


def test_many_players_are_named_by_how_they_differ():
    profile = {f"p{k}": int(k in (3, 7)) for k in range(34)}
    assert profile_text(profile) == "p3, p7 play 1; the other 32 play 0"


def test_accented_names_are_set_in_latex():
    assert "\\foreign" not in with_accents_built(as_latex("Ștefan Nguyễn ς"))


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("--latex", "paper.tex", "did not write it"),
        ("--csv", "data.csv", "did not write it"),
        ("--report", "a.claims.toml", "is an input"),
        ("--report", "nowhere/r.json", "folder that exists"),
        ("--html", "r.pdf", "must end in"),
        ("--report", "locked.json", "read-only"),
    ],
)
def test_an_output_is_refused_before_the_work(cli, tmp_path, option, name, cause):
    kept = {"paper.tex": "mine", "data.csv": "a,b", "locked.json": '{"gameproof": "1"}'}
    kept["a.claims.toml"] = CLAIMS.format("x > 0")
    for file, text in kept.items():
        (tmp_path / file).write_text(text)
    (tmp_path / "locked.json").chmod(0o444)
    run = cli("check", "a.claims.toml", option, name)
    assert (run.status, run.out) == (2, "") and cause in run.err
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == kept


def test_an_edited_document_is_kept_and_a_stale_script_goes(cli, tmp_path):
    command = ("check", "a.claims.toml", "--latex", "e.tex", "--scripts", "scripts")
    (tmp_path / "a.claims.toml").write_text(CLAIMS.format("x > 0"))
    assert cli(*command).status == 1 and os.listdir("scripts") == ["001-a.py"]
    (tmp_path / "a.claims.toml").write_text(CLAIMS.format("x * x >= 0"))
    assert cli(*command).status == 0 and os.listdir("scripts") == []
    (tmp_path / "e.tex").write_text(f"% my remark\n{(tmp_path / 'e.tex').read_text()}")
    assert cli(*command).status == 2


def test_the_report_is_written_though_nobody_reads_the_text(tmp_path):
    (tmp_path / "a.claims.toml").write_text(CLAIMS.format("x * x >= 0"))
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "gameproof", "check", "a.claims.toml", "--report", "r.json"]
    subprocess.run(command, stdout=writer, check=False)
    os.close(writer)
    assert json.loads((tmp_path / "r.json").read_text())["claims"][0]["verdict"] == "proved"
