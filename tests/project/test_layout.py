"""The engines stay independent, and the wheel holds them whole."""

import ast
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name
from itertools import islice
from pathlib import Path

import networkx as nx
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


def module_name(path):
    return ".".join(["gameproof", *path.relative_to(ROOT).with_suffix("").parts])


@pytest.fixture(scope="module")
def graph():
    """Which modules each module imports, be it lazily or inside a function."""
    paths = [*ROOT.glob("*.py"), *(x for folder in FOLDERS for x in (ROOT / folder).rglob("*.py"))]
    found = {module_name(path): set(imports(path)) for path in paths}
    for name, targets in found.items():
        found[name] = {x if x in found else x.rpartition(".")[0] or x for x in targets}
    return found


ENGINES = ("symbolic.exact", "symbolic.normal_form", "numeric.claims")
TOPICS = ("numeric.graphs", "numeric.games", "numeric.learning", "numeric.design")
FORBIDDEN = {
    "symbolic": ("numeric", "verify"),
    "numeric": ("verify",),
    "symbolic.language": (*ENGINES, "symbolic.derive", "sympy"),
    "symbolic.exact": (*ENGINES[1:], "sympy", "z3"),
    "symbolic.normal_form": ("symbolic.exact",),
    "symbolic.derive": ("symbolic.normal_form",),
    "numeric.claims": ENGINES[:2],
    "numeric.graphs": (*TOPICS[1:], "numeric.rewards"),
    "numeric.games": (*TOPICS[2:], "numeric.rewards"),
    "numeric.learning": ("numeric.design", "numeric.rewards"),
    "numeric.design": ("numeric.rewards",),
    "numeric.rewards": ("numeric.design",),
    "verify.kernel": ("verify.prover", "verify.search", "verify.prose", "verify.reports"),
}


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_independent_parts_do_not_import_each_other(graph, folder):
    inside = [name for name in graph if name.startswith(f"gameproof.{folder}.")]
    assert inside
    found = [(name, target) for name in inside for target in graph[name]]
    assert [x for x in found if x[1].removeprefix("gameproof.").startswith(FORBIDDEN[folder])] == []


def test_nothing_imports_the_command_line(graph):
    users = {name for name, targets in graph.items() for x in targets if "verify.cli" in x}
    assert {name for name in users if "verify.cli" not in name} == {"gameproof.__main__"}


def test_no_modules_import_each_other(graph):
    assert list(islice(nx.simple_cycles(nx.DiGraph(graph)), 5)) == []


def test_no_folders_import_each_other(graph):
    def folder(name):
        parts = name.split(".")
        return ".".join(parts[1:3]) if (ROOT / "/".join(parts[1:3])).is_dir() else name

    pairs = {(folder(x), folder(y)) for x, targets in graph.items() for y in targets if y in graph}
    assert list(islice(nx.simple_cycles(nx.DiGraph([x for x in pairs if x[0] != x[1]])), 5)) == []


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
