from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gameproof import InputError

SAMPLES = [
    "Title\n\nSource,Target,Type,Weight\na,b,Directed,1.5\nb,c,Undirected,2\n",
    "# Nodes: 4 Edges: 3\n0 1 {'weight': 2}\n1 2 {}\n2 3 {}\n",
    "% bip\n% 3 2 2\n1 1 1 7\n1 2 2 8\n2 2 3 9\n",
    ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
    "0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
    'graph [ directed 1\nnode [ id 1 label "a" ] node [ id 2 ]\n'
    "edge [ source 1 target 2 value 1 ] ]",
    '<graphml><key id="w" for="edge"><default>2</default></key><graph edgedefault="directed">'
    '<node id="a"/><node id="b"/><edge source="a" target="b"><data key="w">1</data></edge>'
    "</graph></graphml>",
    '*Vertices 3\n1 "a b"\n*Arcs\n1 2 3\n*Edgeslist\n2 3\n*Matrix\n0 1 0\n0 0 0\n0 0 0\n',
    "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 1\n",
    "%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n",
    ">>sparse6<<:Fa@x^\n",
    ">>graph6<<Ch\n",
    "id,age,friend1,friend2\n1,30,2,3\n2,31,3,\n3,29,1,2\n",
    "wave,ego,alter,tie\n1,a,b,yes\n1,a,c,no\n2,a,b,no\n2,b,c,yes\n",
    ",x,y\na,1,0\nb,1,1\nc,0,1\n",
    '*Network a\n*Vertices 3 1\n*Matrix :1 "x"\n1 0\n*Arcs :2 "y"\n1: 1 2 [1-3]\n',
    "dl n=3 nm=2\nlabels:\na,b,c\nmatrix labels:\nx y\ndata:\n0 1 0 1 0 1 0 1 0\n" + "0 " * 9,
    "DL nr=2, nc=2 format=edgelist2\nlabels embedded\ndata:\na x 2\nb y\n",
    '{"directed": true, "nodes": [{"id": 1}, {"id": "b"}], '
    '"links": [{"source": 1, "target": "b", "weight": 0.5}]}',
    '<gexf><graph><attributes class="edge"><attribute id="0" title="k" type="string"/></attributes>'
    '<nodes><node id="a"/><node id="b"/></nodes><edges><edge source="a" target="b" weight="2">'
    '<attvalues><attvalue for="0" value="x"/></attvalues></edge></edges></graph></gexf>',
]
PIECES = [*'01 \t\n,;"#%*[]<>-.:é²', "", "", "9" * 30, "1e999", "nan", "weight", "source", "1/0"]
OPTIONS = {
    "format": [None, None, "edges", "matrix", "adjlist", "two-mode"],
    "directed": [None, True, False],
    "header": [None, None, True, False],
    "weight": [None, None, None, "3"],
    "ignore_weights": [False, True],
    "drop_loops": [False, True],
    "repeats": [None, "sum"],
    "ends": [None, None, None, "2,3", "1,3,4"],
    "relation": [None, None, "all", "x", "1"],
}


@settings(max_examples=400, suppress_health_check=list(HealthCheck))
@given(
    text=st.sampled_from(SAMPLES),
    edits=st.lists(st.tuples(st.integers(0, 300), st.integers(0, 9), st.sampled_from(PIECES))),
    options=st.fixed_dictionaries({name: st.sampled_from(x) for name, x in OPTIONS.items()}),
)
def test_a_damaged_file_gives_a_simple_graph_or_a_message(read, text, edits, options):
    for position, length, piece in edits:
        position %= len(text) + 1
        text = text[:position] + piece + text[position + length :]
    try:
        network = read(text, **options)
    except InputError as error:
        assert "graph.txt" in str(error)
    else:
        edges = list(map(tuple, network.edges.tolist()))
        assert edges == sorted(set(edges)) and all(network.weights())
        assert all(i != j if network.directed else i < j for i, j in edges)
        assert all(0 <= end < network.nodes for edge in edges for end in edge)
        assert len(set(network.labels)) == network.nodes
