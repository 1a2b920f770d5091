import html
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt

import gameproof
from gameproof import InputError, Report
from gameproof.strategies import graphs
from gameproof.symbolic.exact.values import Graph
from gameproof.verify.reports.drawing import NODE_RADIUS, drawings
from gameproof.verify.reports.formats import render

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]


def test_the_page_holds_everything(report):
    page = Page(render(report, "html"))
    for words in (
        "2 refuted",
        "Definitions",
        "Assuming",
        "the smallest case",
        "Both sides agree.",
        "which is proved",
        "Corrected in",
        "Undefined at",
        "eq-1 (a definition)",
        "i plays 0",
    ):
        assert words in page.text
    assert page.all("mfrac") and page.all("munder")
    # One edge; a path and a digraph with a profile; the path and the claim's own graph.
    assert [len(page.all(shape)) for shape in ("svg", "circle", "line", "polygon")] == [
        5,
        18,
        12,
        3,
    ]
    assert page.all("img")[0]["src"].startswith("data:image/svg+xml;base64,")


def test_the_page_needs_nothing_else_and_runs_nothing(report, hostile):
    text = render(report, "html")
    page = Page(text)
    ids = {f"#{attributes.get('id')}" for _, attributes in page.tags}
    for _, attributes in page.tags:
        assert not any(name.startswith("on") for name in attributes)
        for target in filter(None, map(attributes.get, ("src", "href"))):
            assert target.startswith("data:") or target in ids
    assert not page.all("script") and "url(" not in text and "\x1b" not in text
    assert hostile.partition("\x1b")[0] in page.text


def test_markdown_keeps_text_as_text(report, hostile):
    rendered = MarkdownIt("commonmark", {"html": True}).enable("table").render(render(report, "md"))
    page = Page(rendered)
    assert not any(map(page.all, ("script", "img", "a", "em")))
    assert [len(page.all(tag)) for tag in ("h1", "td")] == [1, 12]
    assert hostile.partition("\x1b")[0] in page.text
    assert r"\sum\limits _ {i}" in html.unescape(rendered)


def test_markdown_sets_any_name_without_the_erratums_commands(tmp_path):
    gameproof.check("θ_a_b == 名", variables={"θ_a_b": "real", "名": "real"}).save(
        tmp_path / "r.md"
    )
    text = (tmp_path / "r.md").read_text("utf-8")
    assert r"\text{θ\_a\_b}" in text and r"\text{名}" in text


def test_the_erratum_keeps_text_as_text(report):
    text = render(report, "tex")
    assert r"\input" not in text and "^^" not in text and text.count(r"\end{document}") == 1
    assert r"\title{Erratum" in text and r"\subsection*{handshake-corrected: proved}" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_erratum_compiles(report, tmp_path):
    report.save(tmp_path / "erratum.tex")
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode"]
    done = subprocess.run(
        ["pdflatex", *options, "erratum.tex"], cwd=tmp_path, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]


@pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
def test_in_a_browser(report, tmp_path):
    def visit(text):
        (tmp_path / "page.html").write_text(text, "utf-8")
        flags = (
            "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom "
            "--disable-background-networking --disable-component-update --enable-logging=stderr"
        )
        command = [BROWSER, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
        command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command += ["--window-size=500,800", (tmp_path / "page.html").as_uri()]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
        return done.stdout, [line for line in done.stderr.splitlines() if ":CONSOLE" in line]

    page = render(report, "html")
    shown, console = visit(page)
    assert "<mfrac>" in shown and not console

    # The page's policy turns any request into a console error, as this copy shows.
    probe = """<img src="other.png"><script>
        const root = document.documentElement, fraction = document.querySelector("mfrac");
        const [upper, lower] = [...fraction.children].map(part => part.getBoundingClientRect());
        const fits = root.scrollWidth <= root.clientWidth;
        document.title = JSON.stringify([fits, upper.top < lower.top]);
    </script></body>"""
    page = page.replace("style-src", "script-src 'unsafe-inline'; style-src", 1)
    shown, console = visit(page.replace("</body>", probe))
    assert any("other.png" in line for line in console)
    assert re.search("<title>(.*)</title>", shown)[1] == "[true,true]"


def test_saving_by_suffix(report, tmp_path):
    for name, start in (("r.HTML", "<!DOCTYPE"), ("r.md", "# "), ("r.tex", r"\documentclass")):
        Report(report.results[:2]).save(tmp_path / name)
        assert (tmp_path / name).read_text("utf-8").startswith(start)
    report.save(tmp_path / "r.json")
    assert len(json.loads((tmp_path / "r.json").read_text())["claims"]) == len(report)
    with pytest.raises(InputError, match="must end in"):
        report.save(tmp_path / "r.docx")
    assert not (tmp_path / "r.docx").exists()


def test_notebooks_get_mathematics_and_pictures(report):
    for fragment in (report["handshake"]._repr_html_(), Report(report.results[:2])._repr_html_()):
        page = Page(fragment)
        assert page.all("math") and page.all("svg") and not page.all("body")
        rules = re.findall(r"([^{}@]+)\{[^{}]*\}", fragment.partition("</style>")[0])
        assert all(".gameproof" in selector for rule in rules for selector in rule.split(","))


@settings(max_examples=20)
@given(graphs(max_nodes=7))
def test_no_edge_is_drawn_through_a_node(graph):
    claim = gameproof.loads('[variables]\nG = "graph"').claim("connected(G)")
    edges = frozenset(tuple(sorted(edge)) for edge in graph.edges)
    [drawing] = drawings(claim, {"N": len(graph), "G": Graph(len(graph), edges)})
    for start, end in drawing.segments():
        points = [start + (end - start) * step / 20 for step in range(1, 20)]
        assert all(abs(dot.at - point) > NODE_RADIUS for dot in drawing.dots for point in points)
