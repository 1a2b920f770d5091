"""The README, the docs and the example scripts work as they are printed.

In a page, a block with `title="name"` is written to that file, a `python` block is run, and each
`$ gameproof` or `$ pytest` line of a `console` block is run and must print the lines under it,
where `...` stands for anything.
"""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def printed_by(command, cli):
    program, *arguments = shlex.split(command, comments=True)
    if program == "gameproof":
        run = cli(*arguments)
        return run.status, run.out + run.err
    module = ["-m", "pytest"] if program == "pytest" else []
    assert program in ("pytest", "python")
    run = subprocess.run([sys.executable, *module, *arguments], capture_output=True, text=True)
    return run.returncode, run.stdout + run.stderr


def run_console(block, cli):
    for session in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, shown = session.partition("\n")
        status, printed = printed_by(command, cli)
        allowed = (
            {0, 1} if re.search("refuted|FAILED", shown) else {2} if "error:" in shown else {0}
        )
        assert status in allowed, f"{command}\n{printed}"
        for line in shown.splitlines():
            pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))
            assert re.search(pattern, " ".join(printed.split())), f"{command}\n{line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_its_links_lead_somewhere(page, cli, capsys, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#\s]+\.\w+)", BLOCK.sub("", text)):
        assert (page.parent / target).exists(), target
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "page"}
    for language, title, block in BLOCK.findall(text):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(compile(block, str(page), "exec"), namespace)
            capsys.readouterr()
        elif language == "console":
            run_console(block, cli)


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda s: s.name)
def test_an_example_script_runs(script, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [str(script)])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out
