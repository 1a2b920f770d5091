def test_the_first_file_checks_at_once(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "gameproof check paper.claims.toml" in cli("init").out
    checked = cli("check", "paper.claims.toml", "--json")
    assert checked.status == 0
    verdicts = [claim["verdict"] for claim in checked.json["claims"]]
    assert verdicts == ["proved", "proved", "refuted", "proved"]


def test_nothing_is_overwritten(cli, tmp_path):
    mine = tmp_path / "paper.claims.toml"
    mine.write_text("mine")
    for target in (mine, tmp_path, tmp_path / "paper"):
        run = cli("init", target)
        assert (run.status, mine.read_text()) == (2, "mine")
        assert "exists already" in run.err


def test_names(cli, tmp_path):
    assert cli("init", tmp_path / "lemma", "--json").json["file"].endswith("lemma.claims.toml")
    assert cli("init", tmp_path / "no" / "such").status == 2
