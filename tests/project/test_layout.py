"""The engines stay independent, and the wheel holds them whole."""

import ast
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest

import gameproof

ROOT = Path(__file__).parents[2]
FOLDERS = ("symbolic", "numeric", "verify")


def imports(path):
    package = ".".join(["gameproof", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("symbolic", ("gameproof.numeric", "gameproof.verify")),
        ("numeric/claims", ("gameproof.symbolic.exact", "gameproof.symbolic.normal_form")),
        ("symbolic/language", ("sympy", "gameproof.symbolic.normal_form")),
        ("symbolic/exact", ("gameproof.numeric", "gameproof.symbolic.normal_form", "sympy", "z3")),
    ],
)
def test_independent_parts_do_not_import_each_other(folder, forbidden):
    found = [(path, name) for path in (ROOT / folder).rglob("*.py") for name in imports(path)]
    assert found
    assert [(path, name) for path, name in found if name.startswith(forbidden)] == []


def test_every_public_name_loads():
    assert all(getattr(gameproof, name).__doc__ for name in gameproof.__all__)


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "gameproof", "--help"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "argparse" in loaded
    assert not any(name in loaded for name in ("numpy", "sympy", "z3", "rich"))


def test_the_wheel_holds_every_source_file(tmp_path):
    source = tmp_path / "source"
    left_out = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "*venv*")
    shutil.copytree(ROOT, source, ignore=left_out)
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(command, capture_output=True, check=True)
    packed = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    files = [path for folder in FOLDERS for path in (source / folder).rglob("*") if path.is_file()]
    expected = {f"gameproof/{path.relative_to(source).as_posix()}" for path in files}
    assert expected - set(packed) == set()
