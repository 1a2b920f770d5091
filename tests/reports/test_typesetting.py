import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from language import words

import gameproof
from gameproof.verify.reports.typesetting import typeset

FILE = gameproof.loads('[variables]\na = "profile"\nv = "vector"\nL = "real"\nsize = "real"')


def plain(math):
    """The MathML on one line: scripts and fractions in braces."""

    def text(node):
        parts = [text(child) for child in node]
        marks = {"msub": "_", "munder": "_", "msup": "^", "msubsup": "_^", "mfrac": "/"}
        if node.tag not in marks:
            return (node.text or "") + "".join(parts)
        first = f"{{{parts[0]}}}" if node.tag == "mfrac" else parts[0]
        rest = zip(marks[node.tag], parts[1:], strict=True)
        return first + "".join(f"{mark}{{{part}}}" for mark, part in rest)

    whole = ElementTree.fromstring(f"<all>{math.html().replace('<wbr>', '')}</all>")
    return text(whole)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("x - (y - z) - (-w)", "x−(y−z)−(−w)"),
        ("(x + y) * z * -w", "(x+y)z(−w)"),
        ("-x**2 + (-x)**2 + (x**y)**z", "−x^{2}+(−x)^{2}+(x^{y})^{z}"),
        ("2 * (1/3) * 4", "2·{1}/{3}·4"),
        ("(x % 2) * y + x // 2", "(xmod2)y+⌊{x}/{2}⌋"),
        ("1e-3**2 + 0.10", "(10^{−3})^{2}+0.10"),
        ("theta/N * a @ A(G) @ ones", "{θ}/{N}a^{⊤}A(G)𝟏"),
        ("(A(G) @ a) @ (a + v)", "(A(G)a)^{⊤}(a+v)"),
        ("p @ q", "p·q"),
        ("a_star[i]", "a^{*}_{i}"),
        (
            "sum(a[j] + 1 for j in nbrs(G, i) if j > 0) * c_1",
            "(∑_{j∈𝒩_{G}(i)j>0}(a_{j}+1))c_{1}",
        ),
        ("2 * sum(a[i]**2 for i in players) * x", "(2∑_{i}a_{i}^{2})x"),
        ("all(x > 0 for x in actions) and p", "(∀x∈𝒜:x>0)∧p"),
        ("implies(implies(p, q), not (p or q and r))", "(p⇒q)⇒¬(p∨(q∧r))"),
        ("(x < y) == (y >= 0)", "x<y⇔y≥0"),
        ("(1 if p else 0) + (x if p else y)", "𝟏[p]+({xifpyotherwise)"),
        ("W(switch(a, i, x))", "W((x,a_{−i}))"),
        ("diff(x + y, a[i], a[j])", "{∂^{2}}/{∂a_{i}∂a_{j}}(x+y)"),
        ("sum(ones for ones in [1, 2])", "∑_{ones∈{1,2}}ones"),
        ("size + L", "size+L"),
        ("S | {k} <= (T & nbrs(G, i)) - {}", "S∪{k}⊆(T∩𝒩_{G}(i))∖∅"),
        ("len({i for i in players if a[i] > 0})", "|{i:a_{i}>0}|"),
        ("{i + 1 for i in S}", "{i+1:i∈S}"),
        ("inv(eye - d * A(G)) @ ones >= 0", "(𝐈−dA(G))^{−1}𝟏≥0"),
        ("inv(M)**2 + transpose(inv(M))", "(M^{−1})^{2}+(M^{−1})^{⊤}"),
        ("2 * lambda_max(M) * eig(M, k + 1)", "2λ_{max}(M)λ_{k+1}(M)"),
        ("indicator(S) @ a", "(𝟏_{S})^{⊤}a"),
        ("isolate(remove_edge(G, i, j), i) <= H", "(G−(i,j))^{−i}⊆H"),
        ("[[i * j for j in players] for i in players]", "(ij)_{i,j}"),
        ("star(G) == complete(H)", "star(G)⇔complete(H)"),
        ("all(C < B for C in subsets(B))", "∀C∈𝒫(B):C⊊B"),
    ],
)
def test_notation_keeps_the_meaning(typed, expected):
    math = typeset(typed, FILE)
    assert plain(math) == expected
    assert len(re.findall(r"\\left\b", math.latex)) == len(re.findall(r"\\right\b", math.latex))


def test_latex():
    math = typeset("sum(deg(G, i) for i in players) <= theta/2", FILE)
    assert (
        math.latex.replace(" ", "")
        == r"\sum\limits_{i}\,{\text{deg}}_{{G}}({i})\le\frac{\theta}{2}"
    )


@pytest.mark.parametrize("prose", ["i's payoff", "x.y", "f(x=1)", "edges 0–1", ""])
def test_prose_is_left_alone(prose):
    assert typeset(prose, FILE) is None


def test_a_strangers_text_stays_text():
    math = typeset('graph6("<b>}\\input{x}&amp;") + my_name', FILE)
    assert "<b>" not in math.html() and "\\input" not in math.latex
    assert plain(math) == "graph6(<b>}\\input{x}&amp;)+my_name"


def test_every_word_is_set_as_mathematics(tmp_path):
    formulas = [typeset(text, words.FILE) for text in [*words.HOLDING, *words.UNDEFINED]]
    assert not any("\\" in plain(math) for math in formulas)
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    body = "\n\n".join(f"${math.latex}$" for math in formulas)
    opening = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text(opening + body + r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "all.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
