import re
from fractions import Fraction as F

import pytest

from gameproof import InputError

PATH = {(1, 2): 1, (2, 3): 1, (3, 4): 1}
WEIGHTED = {(1, 2): F(1, 10), (2, 3): F(5, 2), (3, 4): 3}
NAMED = {("Ann Lee", "Zoë"): 1, ("C#", "Zoë"): 1}
NAMED_WEIGHTED = {("a", "b"): F(1, 2), ("b", "c"): 2}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"1{s}2\n2{s}3\n3{s}4\n", PATH) for s in (" ", "\t", ",", ";", "|", ", ", "  ", " , ")),
        ("\ufeff1 2\r\n2 3\r3 4", PATH),
        ("1\t2\n\n   \n2 3\n 3 4 \n", PATH),
        ("col1 col2\n1 2\n2 3\n3 4\n", PATH),
        ("a,b\n1,2\n2,3\n3,4\n", PATH),
        ("My network,\n,\nSOURCE ,Target\n1,2\n2,3\n3,4\n,\n", PATH),
        ("My network\n\n1 2\n2 3\n3 4\n", PATH),
        ("Friends in the year 2020\nego alter\n1 2\n2 3\n3 4\n", PATH),
        ("Friends in a club\nmember friend\n1 2\n2 3\n3 4\n", PATH),
        ("sep=;\n1;2;\n2;3;\n3;4;\n", PATH),
        ("```csv\n1,2\n2,3\n3,4\n```\n", PATH),
        ("#source target\n1 2 # first\n#1 4\n2 3\n% note\n3 4 #last\n", PATH),
        ("1,2 # first\n2,3\n3,4\n", PATH),
        ("1.0 2.0\n2e0 3.000e+00\n3 4\n", PATH),
        (",source,target\n0,1,2\n1,2,3\n2,3,4\n", PATH),
        *((f"{corner},0,1\n0,1,2\n1,2,3\n2,3,4\n", PATH) for corner in ("", "index")),
        (",Unnamed: 0,0,1\n0,0,1,2\n1,1,2,3\n2,2,3,4\n", PATH),
        (",1,2\n0,5,6\n1,6,7\n2,7,8\n", {(5, 6): 1, (6, 7): 1, (7, 8): 1}),
        (",0,1\n0,0,1\n1,1,2\n2,2,3\n", {(0, 1): 1, (1, 2): 1, (2, 3): 1}),
        *((f"   {head}\n0  1  2\n1  2  3\n2  3  4\n", PATH) for head in ("0  1", "a  b")),
        (
            "#a.py\n# GMT Mon Jan  4 09:00:00 2027\n# \na b c\nb\nc\n",
            {("a", "b"): 1, ("a", "c"): 1},
        ),
        ("0,1,5\n1,2,5\n2,3,5\n3,0,5\n", {(0, 1): 5, (1, 2): 5, (2, 3): 5, (0, 3): 5}),
        ("1,2\n\ufeff2,3\u200b\n3,4\n", PATH),
        ("from,to\nNA,EU\n", {("EU", "NA"): 1}),
        ("3 2\na b 0.5\nb c 2\n", NAMED_WEIGHTED),
        ('"","V1","V2"\n"1",1,2\n"2",2,3\n"3",3,4\n', PATH),
        ('"V1" "V2"\n"1" 1 2\n"2" 2 3\n"3" 3 4\n', PATH),
        ('"from" "to"\n"2" 1 2\n"5" 2 3\n"7" 3 4\n', PATH),
        (",,\n,1,2\n,2,3\n,3,4\n", PATH),
        ("1: 2\n2: 1 3\n3: 2 4\n4: 3\n", PATH),
        ("1,2,{'weight': 0.1}\n2,3,{'weight': 2.5}\n3,4,{'weight': 3}\n", WEIGHTED),
        (",Ann Lee,Zoë\n,Zoë,C#\n", NAMED),
        ("EndNodes_1,EndNodes_2\nAnn Lee,Zoë\nZoë,C#\n", NAMED),
        ("Node A Node B\n1 2\n2 3\n3 4\n", PATH),
        ("from,to,year\n1,2,1999\n2,3,2001\n3,4,2002\n", PATH),
        ("1 2 {}\n2 3 {}\n3 4 {}\n", PATH),
        ("1 2 1\n2 3 1\n3 4 1\n1 4 0\n", PATH),
        ("1 2 0.1\n2 3 2.5\n3 4 3\n", WEIGHTED),
        ("1;2;0,1\n2;3;2,5\n3;4;3\n", WEIGHTED),
        ("1 2 0,1\n2 3 2,5\n3 4 3,0\n", WEIGHTED),
        ("1 2\t1e-1\n2 3\t5/2\n3 4\t+3.\n", WEIGHTED),
        ("Weight,Target,Source\n0.1,2,1\n2.5,3,2\n3,4,3\n", WEIGHTED),
        ("weight,node2,node1\n0.1,2,1\n2.5,3,2\n3,4,3\n", WEIGHTED),
        ("x,y,trust\n1,2,0.1\n2,3,2.5\n3,4,3\n", WEIGHTED),
        ("4 3\n1 2 0.1\n2 3 2.5\n3 4 3\n", WEIGHTED),
        ("% sym weighted\n1 2 0.1 900\n2 3 2.5 901\n3 4 3 902\n", WEIGHTED),
        ("1 2 {'weight': 0.1, 'k': 'x'}\n2 3 {'weight': 2.5}\n3 4 {'weight': 3}\n", WEIGHTED),
        (
            "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,0.1\n"
            "2,3,Undirected,1,,2.5\n3,4,Undirected,2,,3\n",
            WEIGHTED,
        ),
        ("Ann Lee,Zoë\nZoe\u0308,C#\n", NAMED),
        ('"Ann Lee" Zoë\nZoë C#\n', NAMED),
        ("from\tto\nAnn\xa0Lee\tZoë\n Zoë \tC#\n", NAMED),
        ("0,1\nAnn Lee,Zoë\nZoë,C#\n", NAMED),
        ("col1,col2\nAnn Lee,Zoë\nZoë,C#\n", NAMED),
        ("a b 0,5\nb c 2,0\n", NAMED_WEIGHTED),
        ("who,whom,how\na,b,0.5\nb,c,2\n", NAMED_WEIGHTED),
        ("#py,#go\n#go,#c\n", {("#go", "#py"): 1, ("#c", "#go"): 1}),
        ("# a comment\n#py ann\nann bob\n", {("#py", "ann"): 1, ("ann", "bob"): 1}),
        ("#source,target\nann,bob\n", {("ann", "bob"): 1}),
        ("#friends\nann bob\nbob cy\n", {("ann", "bob"): 1, ("bob", "cy"): 1}),
        ('"Lee, Ann",Bo\nBo,"Cy ""C"" D"\n', {("Bo", "Lee, Ann"): 1, ("Bo", 'Cy "C" D'): 1}),
        ("0 00\n0 01\n01 1\n", {("0", "00"): 1, ("0", "01"): 1, ("01", "1"): 1}),
        ("a b\nc d\n", {("a", "b"): 1, ("c", "d"): 1}),
        ("n1 n2\nn3 n4\n", {("n1", "n2"): 1, ("n3", "n4"): 1}),
        ("u v\nv w\n", {("u", "v"): 1, ("v", "w"): 1}),
        ("source a\na b\nb target\n", {("a", "source"): 1, ("a", "b"): 1, ("b", "target"): 1}),
        ("0 1\n1 2\n", {(0, 1): 1, (1, 2): 1}),
        ("0 1 2\n1 2 3\n2 0 1\n", {(0, 1): 2, (1, 2): 3, (0, 2): 1}),
        ("1 2 3\n2 3 1\n3 1 2\n", {(1, 2): 3, (2, 3): 1, (1, 3): 2}),
        ("1 2 0.1000000000000000000001\n", {(1, 2): F(10**21 + 1, 10**22)}),
        ("1 2 1e-400\n2 3 −1\n", {(1, 2): F(1, 10**400), (2, 3): -1}),
    ],
)
def test_edge_lists_as_people_save_them(read, links, text, expected):
    network = read(text)
    assert (links(network), network.directed) == (expected, False)
    assert set(network.labels) == {end for pair in expected for end in pair}


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("0 2 0\n2 0 1\n0 1 0\n", [0, 1, 2]),
        ("0.0,2.0,0.0\n2.0,0.0,1.0\n\n0.0,1.0,0.0\n", [0, 1, 2]),
        ("0,1,2\n0,2,0\n2,0,1\n0,1,0\n", [0, 1, 2]),
        (",0,1,2\n0,0,2,0\n1,2,0,1\n2,0,1,0\n", [0, 1, 2]),
        ("7,8,9\n0,2,0\n2,0,1\n0,1,0\n", [7, 8, 9]),
        ("node,7,8,9\n7,0,2,0\n8,2,0,1\n9,0,1,0\n", [7, 8, 9]),
        ('"","X1","X2","X3"\n"1",0,2,0\n"2",2,0,1\n"3",0,1,0\n', [1, 2, 3]),
        (",a,b,é\na,0,2,0\nb,2,0,1\né,0,1,0\n", ["a", "b", "é"]),
        ("Ties;;;\n;;;\n;A;B;É\na;0;2;0\nb;2;0;1\né;0;1;0\n", ["a", "b", "é"]),
        ("\ta\tb\té\na\t\t2\t\nb\t2\t\t1\né\t\t1\t\n", ["a", "b", "é"]),
        ("name,é,a,b\na,0,-,2\nb,1,2,-\né,-,0,1\n", ["a", "b", "é"]),
        ("  a b é\na 0 2 0\nb 2 0 1\né 0 1 0\n", ["a", "b", "é"]),
        ("Our ties\n\n  a b é\na 0 2 0\nb 2 0 1\né 0 1 0\n", ["a", "b", "é"]),
        ("a,b,é\n0,2,0\n2,0,1\n0,1,0\n", ["a", "b", "é"]),
        (",,,,\n,,a,b,é\n,a,0,2,0\n,b,2,0,1\n,é,0,1,0\n", ["a", "b", "é"]),
        (",A.Lee,b,c\nA Lee,0,2,0\nb,2,0,1\nc,0,1,0\n", ["A Lee", "b", "c"]),
        ("a,0,2,0\nb,2,0,1\né,0,1,0\n", ["a", "b", "é"]),
        ("é,b,a,\n0,2,0,a\n1,0,2,b\n0,1,0,é\n", ["a", "b", "é"]),
        (",a,b,é,note\na,0,2,0,x\nb,2,0,1,x\né,0,1,0,x\n", ["a", "b", "é"]),
    ],
)
def test_matrices_as_people_save_them(read, text, labels):
    network = read(text)
    assert (list(network.labels), network.directed) == (labels, False)
    assert (network.edges.tolist(), network.weights()) == ([[0, 1], [1, 2]], [2, 1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("# nothing\n", "has no rows"),
        ("source,target\n", "lists no edges"),
        ("1 2\n2 2\n", "line 2: `2` is joined to itself"),
        ("1 2\n2 1\n2 3\n", "line 2: .* listed both ways"),
        ("1 2 1\n2 3 1\n\n1 2 5\n", "line 4: .* two weights, (1 and 5|5 and 1)"),
        ("1 2 1\n2 1 5\n", "two weights.*--directed"),
        ("1 2 1\n2 3 nan\n", "line 2: the weight `nan`"),
        ("1,2,n/a\n2,3,1\n", "line 1: the weight `n/a`"),
        ("1 2 1\n2 3 #DIV/0!\n3 4 1\n", "line 2: the weight `#DIV/0!`"),
        ("1 2 1\n2 3\n3 4 2\n", "line 2: the weight is missing"),
        ("1 2\n2 3 7\n3 4\n", "line 2: has 3 cells"),
        ("s,t,weight\n1,2,0,5\n2,3,1,5\n", "line 2: has 4 cells"),
        ("1;2;1,234\n2;3;5\n", "line 1: the comma in `1,234`"),
        ("1 2\n3\n2 4\n", "line 2: an edge needs two names"),
        ("a,b,1\nb,c,2\nTotal,,3\n", "line 3: an edge needs two names"),
        ("1,2\n2,NaN\n2,3\n", "line 2: `NaN` stands where"),
        ("from,to\na,b\nfrom,to\nb,c\n", "line 3: repeats the header"),
        ("Person,Friend\nann,bob\nbob,cy\n", "line 1: .* header or an edge"),
        ("4 3\n1 2\n1 3\n1 4\n", "4 nodes and 3 edges"),
        ("1 2 3 4\n2 3 4 5\n", "--weight 3"),
        ('a,b\nb,"c\nc,d\n', "line 2: a quote is not closed"),
        ("0 5\n5 0\n", "adjacency matrix or a list of edges"),
        ("0 1 1\n0 0 1\n0 0 0\n", "one side of its diagonal"),
        ("0 1 1 0 1\n1 0 1 0 0\n1 1 0 1 1\n", "3 rows of 5 entries"),
        ("0 1 1 0\n1 0 1\n1 1 0 1\n0 0 1 0\n", "row `1`, column `3`: the weight is missing"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nd,0,1,0\n", "a row `d`"),
        (",a,b,c,Total\na,0,1,0,1\nb,1,0,1,2\nc,0,1,0,1\n", "`Total`, has no row"),
        ("1 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", "joined to itself"),
        ("ann bob\n#ann cy\nbob cy\n", "line 2: `#ann` may be a name or start a comment"),
        ("New York Boston\nNew Haven Boston\n", "line 1: has more than two words"),
        (",1\n1,2\n", "line 1: an edge needs two names"),
        ("#REF!,1\n1,2\n2,3\n", "line 1: `#REF!` stands where"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\nTotal,1,2,1\n", "a row `Total`"),
        ("(0, a) (0, b)\n(0, a) (1, a)\n", "part of a name"),
        ("source,target\n0,a,b\n1,b,c\n", "line 2: has 3 cells"),
        ("[[0 1 0]\n [1 0 1]\n [0 1 0]]\n", "line 1: .* printed array"),
        ("[0, 1]\n[1, 2]\n", "line 1: .* printed array"),
        ("1 -> 2\n2 -> 3\n", "line 1: `->` is no node's name"),
        ("0,a,b\n1,b,c\n2,c,d\n", "--ends 2,3"),
        ("a\tlikes\tb\nb\tlikes\tc\n", "--ends 1,3"),
        ("from to\n1 5 6\n2 6 7\n", "`id` in front"),
        ("0,1,2\n1,2,0.5\n2,3,1.0\n3,4,2.5\n", "line 1: .* data frame's columns"),
        ("0,1\n17,18\n18,19\n", "line 1: names node 0.* data frame's columns"),
        ("0,1\n" + "".join(f"{k},{k % 9 + 1}\n" for k in range(1, 10)), "data frame's columns"),
        ("0,7,8\n1,8,9\n2,9,7\n3,7,6\n", "--ends 2,3"),
        (",0,1\n0,0,1\n1,1,2\n", "a list of edges"),
        ("#a.py\n# GMT Mon Jan  4 09:00:00 2027\n# \n5 1\n6 {}\n6 0\n", "line 5: .* multiline"),
        ("from,to\na,b\nb,NA\nc,NA\n", "line 3: `NA` may stand for a missing name"),
        ('from,to\na,"b, c"\nb,c\n', "line 2: `b, c` lists several nodes"),
        ("Id,Label,timeset\n0,a,\n1,b,\n", "list nodes"),
        ("target,weight\na,1\nb,2\n", "list nodes"),
        (",x,y,note\na,1,0,p\nb,1,1,q\nc,0,1,r\n", "columns of 0 and 1"),
        ("1\x002\n", "NUL"),
        ("# Nodes: 999999999999 Edges: 1\n0 1\n", "past the limit"),
    ],
)
def test_doubt_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "expected", "said"),
    [
        ("1 2\n2 1\n", {}, {(1, 2): 1}, "each edge is listed both ways"),
        ("1 2 3\n2 1 3\n", {"repeats": "sum"}, {(1, 2): 3}, "each edge is listed both ways"),
        ("0,1\n1,2\n2,3\n", {}, {(0, 1): 1, (1, 2): 1, (2, 3): 1}, "line 1 is an edge.*--header"),
        ("0,1\n7,8\n8,9\n", {"header": True}, {(7, 8): 1, (8, 9): 1}, "line 1 is a header"),
        ("#mine\n1 2 3\n3\n", {"format": "adjlist"}, {(1, 2): 1, (1, 3): 1}, "3 nodes"),
        ("1 2\n1 2\n", {}, {(1, 2): 1}, "1 repeated edge counted once"),
        ("1 2\n1 2\n2 3\n", {"repeats": "sum"}, {(1, 2): 2, (2, 3): 1}, "added up"),
        ("1 2 1\n1 2 -1\n", {"repeats": "sum"}, {}, "cancel"),
        ("1 2 1\n2 3 0\n", {}, {(1, 2): 1}, "3 nodes.*1 pair of weight 0"),
        ("1 2 4\n2 3 0\n", {"ignore_weights": True}, {(1, 2): 1}, "weights are ignored"),
        ("1 2\n3 3\n", {"drop_loops": True}, {(1, 2): 1}, "3 nodes.*1 self-loop dropped"),
        ("2 1\n2 3\n5 2\n", {"directed": True}, {(2, 1): 1, (2, 3): 1, (5, 2): 1}, "3 arcs"),
        ("# Directed graph\n7 1\n", {}, {(7, 1): 1}, "a comment says"),
        ("# Directed\n7 1\n1 7\n", {"directed": False}, {(1, 7): 1}, "direction is ignored"),
        ("# Undirected\n7 1\n", {"directed": True}, {(1, 7): 1, (7, 1): 1}, "two arcs"),
        ("% bip\n1 1\n", {}, {("L1", "R1"): 1}, "two sides"),
        ("# Nodes: 4 Edges: 1\n0 2\n", {}, {(0, 2): 1}, "4 nodes.*2 nodes without edges"),
        ("# Nodes: 2 Edges: 5\n0 1\n", {}, {(0, 1): 1}, "says 5 edges"),
        (
            "from,to,type\na,b,Directed\nb,c,Undirected\n",
            {},
            {("a", "b"): 1, ("b", "c"): 1, ("c", "b"): 1},
            "two arcs",
        ),
        ("Ann,Bo\nBo,ann\n", {}, {("Ann", "Bo"): 1, ("Bo", "ann"): 1}, "`Ann` and `ann`"),
        ("Al,Friend\nx,y\n", {"header": True}, {("x", "y"): 1}, "line 1 is a header"),
        ("Al,Bo\nx,y\n", {"header": False}, {("Al", "Bo"): 1, ("x", "y"): 1}, "2 edges"),
        ("from,to,km,Cost\na,b,3,4\n", {"weight": "cost"}, {("a", "b"): 4}, "not used: km"),
        ("1 2 3 4\n", {"weight": 4}, {(1, 2): 4}, "not used: column 3"),
        ("1 2 {'km': 3}\n", {"weight": "km"}, {(1, 2): 3}, "weighted"),
        ("1 2 {'km': 3}\n", {}, {(1, 2): 1}, "not used: km"),
        ("0 5\n5 0\n", {"format": "matrix"}, {(0, 1): 5}, "adjacency matrix"),
        ("0 5\n5 0\n", {"format": "edges"}, {(0, 5): 1}, "both ways"),
        ("0 1 0\n0 0 1\n1 0 0\n", {}, {(0, 1): 1, (1, 2): 1, (2, 0): 1}, "not symmetric"),
        ("0 1 1\n0 0 0\n0 0 0\n", {"directed": False}, {(0, 1): 1, (0, 2): 1}, "undirected"),
        (",a,b\na,FALSE,TRUE\nb,TRUE,FALSE\n", {}, {("a", "b"): 1}, "adjacency matrix"),
        ("a: b c\nd\n", {"format": "adjlist"}, {("a", "b"): 1, ("a", "c"): 1}, "4 nodes"),
    ],
)
def test_each_decision_is_told(read, links, text, options, expected, said):
    network = read(text, **options)
    assert links(network) == expected
    assert re.search(said, str(network))
