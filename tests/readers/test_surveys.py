"""Files with more in them than one list of edges. A refusal's first advice must give the graph."""

import re
import shlex
from fractions import Fraction as F

import networkx as nx
import pandas as pd
import pytest

from gameproof import InputError, read_graph

LINE = {(1, 2): 1, (2, 3): 1}
ABC = {("a", "b"): 1, ("b", "c"): 1}
CLUBS = {("ann", "chess"): 1, ("bo", "chess"): 1, ("bo", "choir"): 1, ("choir", "cy"): 1}
NOMINATED = {(1, 2): 1, (1, 3): 1, (2, 3): 1, (3, 1): 1, (3, 2): 1}
VERTICES = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("i,j,knows\n1,2,yes\n1,3,No\n2,3,YES\n", LINE),
        ("ego;alter;talks\n1;2;TRUE\n1;3;FALSE\n2;3;TRUE\n", LINE),
        ("1,2,True\n1,3,False\n2,3,True\n", LINE),
        ("school,pupil_a,pupil_b\n7,1,2\n7,2,3\n", LINE),
        ("protein1 protein2 score\n1 2 1\n2 3 1\n", LINE),
        ("from,to,comment\n1,2,work\n2,3,work\n", LINE),
        ("source,target,source_sex\n1,2,f\n2,3,m\n", LINE),
        ('Source,Target\n"a, b",c\na,b\n', {("a, b", "c"): 1, ("a", "b"): 1}),
        ("pupil,age,choice1,choice2\n1,9,2,3\n2,9,3,\n3,8,1,2\n", NOMINATED),
        ("id,pick1,pick2,pick3\n1,2,3,NA\n2,3,NA,NA\n3,1,2,NA\n", NOMINATED),
        ("name,Q1,Q2\na,b,c\nb,c,a\n", dict.fromkeys(map(tuple, ["ab", "ac", "bc", "ba"]), 1)),
        (",chess,choir\nann,1,0\nbo,1,1\ncy,0,1\n", CLUBS),
        ("chess choir\nann 1 0\nbo 1 1\ncy 0 1\n", CLUBS),
        (",chess,choir\nann,x,\nbo,x,x\ncy,,x\n", CLUBS),
        (",a,b,c\na,no,yes,no\nb,yes,no,yes\nc,no,yes,no\n", ABC),
        ("(0, 0) (0, 1) {}\n", {("(0, 0)", "(0, 1)"): 1}),
        (f'Our club\n*Network x\n*Description "y"\n{VERTICES}*Edges\n1 2 [1-4]\n2 3 1\n', ABC),
        (f"{VERTICES}*Edges\n1 2\n2 3\n*Partition p\n*Vertices 3\n1\n1\n2\n", ABC),
        ("*Vertices 3 1\n*Matrix\n1 2\n", {(1, 2): 1, (1, 3): 2}),
        ("dl n=3\ndata:\n0 1 0\n1 0 1\n0 1 0\n", LINE),
        ("DL\nN=3\nFORMAT = LOWERHALF DIAGONAL ABSENT\nLABELS:\na\nb\nc\nDATA:\n1\n0 1\n", ABC),
        ("dl n = 3, format = nodelist1\nlabels embedded:\ndata:\nb a c\n", ABC),
        ("dl n=3 format=fullmatrix labels embedded data:\na b c\na 0 1 0\nb 1 0 1\nc 0 1 0", ABC),
        (
            "dl nr=3, nc=2\nrow labels:\nann,bo,cy\ncolumn labels:\nchess,choir\n"
            "data:\n1 0\n1 1\n0 1\n",
            CLUBS,
        ),
        (
            '{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "links": '
            '[{"source": 0, "target": 1}, {"source": 1, "target": 2, "value": 0.1}]}',
            {("a", "b"): 1, ("b", "c"): F(1, 10)},
        ),
        (
            'Creator "x"\ngraph [ node [ id 1 far -Inf seen true ] node [ id 2 in_degree NaN ]\n'
            "edge [ source 2 target 1 directed 1 ] ]",
            {(2, 1): 1},
        ),
        (
            '<graphml><key id="w" attr.name="weight"><default>5</default></key>'
            '<graph edgedefault="directed"><node id="a"/><node id="b"/>'
            '<edge source="b" target="a" directed="false"><data key="x">1</data></edge>'
            "</graph></graphml>",
            {("a", "b"): 5},
        ),
        (
            '<?xml version="1.0"?><gexf xmlns="http://gexf.net/1.3" version="1.3"><graph><nodes>'
            '<node id="0" label="a"/><node id="1" label="b"/></nodes><edges>'
            '<edge source="1" target="0" type="directed" weight="0.1"/></edges></graph></gexf>',
            {("b", "a"): F(1, 10)},
        ),
        (
            "%%MatrixMarket matrix coordinate real general\n2 2 3\n2 1 1\n2 1 1\n1 2 2\n",
            {(1, 2): 2},
        ),
        ("%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 3\n1 2 3\n", {(1, 2): 3}),
    ],
)
def test_what_has_one_meaning_is_read(read, links, text, expected):
    assert links(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("20 1 2\n40 2 3\n", LINE),
        ("class,pupil,mate\n9,1,2\n9,2,3\n", LINE),
        ("a\tlikes\tb\nb\tlikes\tc\n", ABC),
        ("who,whom,start,end\na,b,1990,1995\nb,c,1995,1999\n", None),
        ("source,target,type\na,b,trade\nb,c,trade\na,c,war\n", ABC),
        ("source,target,what\na,b,big deal\nb,c,big deal\na,c,feud\n", ABC),
        ("from,to,year\n1,2,1990\n2,3,1990\n1,2,2000\n", LINE),
        ("from,to,wave\n1,2,1\n2,3,1\n1,3,2\n", LINE),
        ("from,to,weight,active\n1,2,1,1\n2,3,1,1\n1,3,1,0\n", LINE),
        ("from,to,confirmed\n1,2,yes\n2,3,yes\n3,4,no\n", LINE),
        ("i,j,advice,money\n1,2,1,0\n1,3,0,1\n2,3,1,0\n", LINE),
        ("id,like1,like2,hate1,hate2\n1,2,3,,\n2,3,,1,\n3,1,2,2,1\n", NOMINATED),
        ("person,chess,choir\nann,1,0\nbo,1,1\ncy,0,1\n", CLUBS),
        (f'{VERTICES}*Edges :1 "likes"\n1 2\n2 3\n*Arcs :2 "owes"\n1 3\n', ABC),
        (f"{VERTICES}*Matrix\n0 1 0\n1 0 1\n0 1 0\n*Matrix\n0 0 1\n0 0 0\n1 0 0\n", ABC),
        (f"*Network one\n{VERTICES}*Edges\n1 2\n2 3\n*Network two\n*Vertices 9\n", ABC),
        ("dl n=3 nm=2 format=edgelist1\nmatrix labels:\nx y\ndata:\n1 2\n2 3\n!\n1 3\n", LINE),
        (
            "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 type 0 ]"
            " edge [ source 2 target 3 type 0 ] edge [ source 1 target 3 type 1 ] ]",
            LINE,
        ),
    ],
)
def test_doubt_is_settled_by_the_first_advice(read, links, text, expected):
    with pytest.raises(InputError) as refusal:
        read(text)
    advice = re.search(r"--(ends|relation|weight|format) (.+?) \(", str(refusal.value))
    options = {advice[1]: shlex.split(advice[2])[0]}
    if expected is None:
        options, expected = {**options, "ignore_weights": True}, ABC
    assert links(read(text, **options)) == expected


def test_a_refusal_shows_the_rows_as_they_were_split(read):
    with pytest.raises(InputError, match=r"list nodes(.|\n)*id \| town \| size\n  t1 \| Alby"):
        read("id;town;size\nt1;Alby;3\nt2;Berg;4\nt3;Cove;3\n")


def test_a_relation_keeps_everybody_and_all_merges(read):
    text = "from,to,layer\na,b,x\nc,d,y\n"
    assert (read(text, relation="x").nodes, read(text, relation="layer=x").size) == (4, 1)
    assert read(text, relation="all").size == 2


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1 2\n", {"relation": "x"}, "no relation `x`"),
        ("from,to,layer\na,b,x\nc,d,y\n", {"relation": "z"}, "only `x`, `y`"),
        ("from,to\n1,2\n", {"ends": "from,too"}, "Did you mean `to`"),
        ("from,to\n1,2\n", {"ends": "1,1"}, "two different columns"),
        (f"{VERTICES}*Edges\n1 2\n", {"ends": "1,2"}, "no columns"),
        ("id,friend1,friend2,friend3\n1,2,3,0\n2,3,0,0\n3,1,2,0\n", {}, "line 2: `0` may mean"),
        ("digraph G {\n a -> b\n}\n", {}, "Graphviz, which is not read"),
        ('{"elements": []}', {}, "only node-link JSON"),
        ('{"nodes": [{"id": 1}], "edges": [{"source": 1, "target": 2}]}', {}, "ends at `2`"),
        ("dl n=2\ndata:\n0 1\n1\n", {}, "middle of a matrix"),
        ("dl n=999999999999\ndata:\n", {}, "past the limit"),
    ],
)
def test_refusals(read, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **options)


@pytest.mark.parametrize(
    "nodes",
    [
        "id,cost,member\n4,0.75,yes\n3,0.5,no\n2,0.25,no\n1,0.5,yes\n",
        "People\n\ncost;Node;member\n0,5;1;TRUE\n0,25;2;FALSE\n0,5;3;FALSE\n0,75;4;TRUE\n",
        ",player,cost,member\n0,1,0.5,1\n1,2,0.25,0\n2,3,0.5,0\n3,4,0.75,1\n",
    ],
)
def test_a_node_table_brings_isolated_people_and_attributes(read, links, tmp_path, nodes):
    (tmp_path / "nodes.csv").write_text(nodes)
    network = read("from,to\n4,2\n2,1\n", node_table=tmp_path / "nodes.csv")
    assert (list(network.labels), links(network)) == ([1, 2, 3, 4], {(1, 2): 1, (2, 4): 1})
    assert network.attributes["cost"] == (F(1, 2), F(1, 4), F(1, 2), F(3, 4))
    assert network.attributes["member"] == (1, 0, 0, 1)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ("name,age\nann,3\nbob,4\n", "no row for the graph's node `bo`"),
        ("name,age\nann,3\nbo,4\nann,5\n", "line 4: `ann` has a row already"),
        ("x,y\nann,bo\nbo,ann\n", "several columns could name"),
    ],
)
def test_a_node_table_that_does_not_fit_is_refused(read, tmp_path, nodes, cause):
    (tmp_path / "nodes.csv").write_text(nodes)
    with pytest.raises(InputError, match=cause):
        read("from,to\nann,bo\n", node_table=tmp_path / "nodes.csv")


def test_data_frames(links):
    ties = pd.DataFrame({"who": ["a", "b"], "whom": ["b", "c"], "weight": [0.1, 2]})
    people = pd.DataFrame({"age": [5, 6, 7, 8]}, index=[*"dcba"])
    network = read_graph(ties, ends=["who", "whom"], node_table=people)
    assert links(network) == {("a", "b"): F(1, 10), ("b", "c"): 2}
    assert network.to_networkx().nodes["d"] == {"age": 5}


def test_a_relation_of_a_graph_in_memory(links):
    graph = nx.Graph([(1, 2, {"type": "x"}), (2, 3, {"type": "x"}), (1, 3, {"type": "y"})])
    assert (read_graph(graph).size, links(read_graph(graph, relation="x"))) == (3, LINE)
