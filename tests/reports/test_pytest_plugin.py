import subprocess
import sys

CLAIMS = """
[variables]
x = "real"
[[claim]]
id = "square"
says = "x * x >= 0"
[[claim]]
id = "known-slip"
says = "x > 0"
expect = "refuted"
[[claim]]
id = "slip"
says = "x + 7 != 10"
[[claim]]
id = "undefined"
says = "x / x == 1"
"""


def pytest_in(folder, *options):
    command = [sys.executable, "-m", "pytest", "-rA", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def test_one_test_a_claim(tmp_path):
    (tmp_path / "my.claims.toml").write_text(CLAIMS)
    (tmp_path / "bad.claims.toml").write_text(CLAIMS.replace("x > 0", "y > 0"))
    (tmp_path / "other.toml").write_text("not = 'claims'")
    done = pytest_in(tmp_path, "--continue-on-collection-errors", "--claim-timeout", "100")
    assert "2 failed, 2 passed, 1 error" in done.stdout
    assert "PASSED my.claims.toml::known-slip" in done.stdout
    assert "FAILED my.claims.toml::undefined" in done.stdout
    assert "x = 3" in done.stdout
    assert "claim `known-slip`" in done.stdout and "unknown name `y`" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr and "claim_file.py" not in done.stdout


def test_a_run_without_claims_loads_no_engine(tmp_path):
    (tmp_path / "test_light.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert 'gameproof.verify.pytest_plugin' in sys.modules\n"
        "    assert not {'numpy', 'sympy', 'z3', 'gameproof.symbolic'} & set(sys.modules)\n"
    )
    assert "1 passed" in pytest_in(tmp_path).stdout
