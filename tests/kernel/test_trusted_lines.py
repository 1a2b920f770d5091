"""docs/trusted.md counts the lines that a verdict rests on, and the kernel needs no others."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/trusted.md").read_text(encoding="utf-8")
UNTRUSTED = {
    "symbolic/normal_form": ("text", "notation", "indicators"),
    "verify/kernel": ("trials",),
}
FOLDERS = re.findall(r"^\| [^|]+ \| `([\w/]+)`[^|]* \| ([\d,]+) \|$", PAGE, re.MULTILINE)


def lines_in(folder):
    paths = [x for x in (ROOT / folder).glob("*.py") if x.stem not in UNTRUSTED.get(folder, ())]
    return sum(bool(line.strip()) for x in paths for line in x.read_text("utf-8").splitlines())


@pytest.mark.parametrize(("folder", "stated"), FOLDERS)
def test_a_count_is_right_to_within_a_fifth(folder, stated):
    assert int(stated.replace(",", "")) == pytest.approx(lines_in(folder), rel=0.2)


def test_the_kernel_loads_nothing_that_is_not_counted():
    code = (
        "import sys, gameproof.verify.kernel.checker as checker; checker.all_rules(); "
        "print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    parts = [name.split(".")[1:] for name in loaded.stdout.split() if name.startswith("gameproof.")]
    modules = [("/".join(part[:-1]), part[-1]) for part in parts if len(part) > 2]
    assert {folder for folder, _ in modules} <= {folder for folder, _ in FOLDERS}
    assert [pair for pair in modules if pair[1] in UNTRUSTED.get(pair[0], ())] == []
