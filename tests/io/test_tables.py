"""Edge lists as people save them."""

import pytest

from tgpa_backends import FileFormatError, InputError, LimitError, io

NUMBERED = [("1", "2"), ("2", "3"), ("3", "1")]
NAMED = [("Ann", "Bo"), ("Bo", "Cy"), ("Cy", "Ann")]
WEIGHTED = [("Ann", "Bo", 0.5), ("Bo", "Cy", 2.0), ("Cy", "Ann", 1250.0)]


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3\n3 1",
        "\ufeff1,2\r\n2,3\r\n3,1\r\n",
        "1;2\r2;3\r3;1\r",
        "  1 \t 2 \n2 3\n\n3\t1\n\n\n",
        "1|2\n2|3\n3|1\n",
        "1, 2,\n2 , 3,\n,,\n3, 1,\n",
        "# a comment\n% another\n1 2\n#7 8\n2 3 # why\n3 1\n# the end",
        '"1","2"\n"2","3"\n"3","1"\n',
        "u v\n1 2\n2 3\n3 1\n",
        "My own network\n1 2\n2 3\n3 1\n",
        "Calls, by day\n\ncaller,callee\n1,2\n2,3\n3,1\n",
        "Calls,2024\nSource,Target\n1,2\n2,3\n3,1\n",
        "Karate club\nu v\n1 2\n2 3\n3 1\n",
        "sep=;\nSource;Target\n1;2\n2;3\nSource;Target\n3;1\n",
        "Id,Target,Source,Year\n0,2,1,1999\n1,3,2,\n2,1,3,2001\n",
        ",u,v\n0,1,2\n1,2,3\n2,3,1\n",
        "# FromNodeId\tToNodeId\tTime\n1\t2\t99\n2\t3\t99\n3\t1\t99\n",
        "1.0,2.0\n2.0,3\n3.000000000000000000e+00,1\n",
        "1 2 {}\n2 3 {}\n3 1 {}\n",
        'u,v,colour\n1,2,red\n2,3,"two\n3,3 lines"\n3,1,\n',
    ],
)
def test_forms_of_a_numbered_list(read, rows, text):
    edges = read(text)
    assert (edges.n, rows(edges), edges.directed) == (3, NUMBERED, False)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Bo\nBo Cy\nCy Ann\n",
        "Ann, Bo\nBo ,Cy\nCy,Ann\n",
        "u,v\nAnn,Bo\nBo,Cy\nCy,Ann\n",
        "node1\tnode2\nAnn\tBo\nBo\tCy\nCy\tAnn\n",
        "Who met whom,\nFrom,To\nAnn,Bo\nBo,Cy\nCy,Ann\n",
        "Exported by me, today\nSource,Target\nAnn,Bo\nBo,Cy\nCy,Ann\n",
        "Who met whom\n\nAnn,Bo\nBo,Cy\nCy,Ann\n",
        "#source,target\nAnn,Bo\nBo,Cy\nCy,Ann\n",
        "note,target,source\nx y,Bo,Ann\n,Cy,Bo\nz,Ann,Cy\n",
        "person1,person2,tie\nAnn,Bo,friend\nBo,Cy,foe\nCy,Ann,friend\n",
    ],
)
def test_forms_of_a_named_list(read, rows, text):
    edges = read(text)
    assert (edges.names.tolist(), rows(edges)) == (["Ann", "Bo", "Cy"], NAMED)


@pytest.mark.parametrize(
    "text",
    [
        "Ann Bo 0.5\nBo Cy 2\nCy Ann 1.25e3\n",
        "one,other,calls\nAnn,Bo,.5\nBo,Cy,+2\nCy,Ann,1250\n",
        "Weight;Source;Target\n0,5;Ann;Bo\n2;Bo;Cy\n1.250,0;Cy;Ann\n",
        'Ann,Bo,"0,5"\nBo,Cy,2\nCy,Ann,1250\n',
        "Ann Bo 0,5\nBo Cy 2,0\nCy Ann 1250,0\n",
        'Source,Target,Weight\nAnn,Bo,0.5\nBo,Cy,2\nCy,Ann,"1,250.00"\n',
        "Ann Bo {'weight': 0.5}\nBo Cy {'a': 1, 'weight': 2}\nCy Ann {'weight': 1250, 'b': 2}\n",
    ],
)
def test_forms_of_a_weighted_list(read, rows, text):
    assert rows(read(text)) == WEIGHTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NA,null\nnull,nan\nNone,NA\n", [("NA", "null"), ("null", "nan"), ("None", "NA")]),
        ('"Li, Zoë","a ""b"""\n"Li, Zoë",C#\n', [("Li, Zoë", 'a "b"'), ("Li, Zoë", "C#")]),
        ('"Jon Snow" Arya\nArya  "Jon Snow"\n', [("Jon Snow", "Arya"), ("Arya", "Jon Snow")]),
        ("Li, Z;Wu, Y\nWu, Y;Xu, X\n", [("Li, Z", "Wu, Y"), ("Wu, Y", "Xu, X")]),
        ('c "a,b"\nc "d,e"\n', [("c", "a,b"), ("c", "d,e")]),
        ("# source target\nx y\n1 2\n2 z\nz 1\n", [("x", "y"), ("1", "2"), ("2", "z"), ("z", "1")]),
        ("v,w,cost\n1,2,5\n", [("1", "2", 5)]),
        ("7 8\n007 7\n", [("7", "8"), ("007", "7")]),
        ("1.1 1.10\n1.10 2.0\n", [("1.1", "1.10"), ("1.10", "2.0")]),
        ("node1 node2\nnode3 node4\n", [("node1", "node2"), ("node3", "node4")]),
        ("source,target\nsource,a\na,target\n", [("source", "a"), ("a", "target")]),
        ("from to\nto be\n", [("from", "to"), ("to", "be")]),
        ("1 2\t5\n2 3\t0.1\n", [("1", "2", 5), ("2", "3", 0.1)]),
        (
            "% sym positive\n1 2 3 99\n1 1 4 99\n1 2 5 99\n",
            [("1", "2", 3), ("1", "1", 4), ("1", "2", 5)],
        ),
        ("% bip unweighted\n1 1\n2 1\n", [("L1", "R1"), ("L2", "R1")]),
    ],
)
def test_ids_are_taken_as_written(read, rows, text, expected):
    assert rows(read(text)) == expected


@pytest.mark.parametrize(
    "ids", [[0, 1, 2], [1, 2, 10], [-4, 0, 9], [5, 2**53 + 1, 2**59], [2**63, 2**64 - 2, 2**64 - 1]]
)
def test_integer_ids_are_ordered_and_named_unless_they_count_from_zero(read, ids):
    edges = read(f"{ids[2]} {ids[0]}\n{ids[1]} {ids[2]}\n")
    assert edges.ends.tolist() == [[2, 0], [1, 2]]
    names = None if edges.names is None else edges.names.tolist()
    assert names == (None if ids == [0, 1, 2] else list(map(str, ids)))


@pytest.mark.parametrize(
    ("text", "directed"),
    [
        ("# Directed graph: web.txt\n1 2\n", True),
        ("# Undirected graph: web.txt\n1 2\n", False),
        ("# directed: false\n1 2\n", False),
        ("% asym unweighted\n1 2\n", True),
        ("Source,Target,Type\n1,2,Directed\n", True),
        ("Source,Target,Type\n1,2,Undirected\n", False),
    ],
)
def test_direction_is_as_declared_unless_overridden(read, text, directed):
    assert read(text).directed is directed
    assert read(text, directed=not directed).directed is not directed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no edges"),
        ("# c\n1 2\n\n3\n4 5\n", "line 4: .* nothing in column 2"),
        ("1\n2 3\n4 5\n", "line 1: .* nothing in column 2"),
        ("1 2\n2 3\n3 4 5\n", "line 3: .* 3 cells, not 2"),
        ("a,b\nb,c\nLi, Z,c\n", "line 3: .* 3 cells, not 2"),
        ("a,b\n,c\nb,c\n", "line 2: .* nothing in column 1"),
        ("1 2 1\n2 3\n3 4 1\n", "line 2: .* nothing in column 3"),
        ("1 2 1\n2 3 heavy\n3 4 1\n", "line 2: 'heavy' is not a number"),
        ("a,b,NA\nb,c,1\nc,a,2\n", "line 1: 'NA' is not a number"),
        ("1 2 1\n2 3 nan\n3 4 1\n", "line 2: 'nan' is not a number"),
        ("1 x\n2 3\n3 4\n", "line 1: 'x' is not a whole number"),
        ('a,b\nb,"c\nc,d\nd,a\n', "line 2: a quote is not closed"),
        ('a,b\nb,"c\nc,d"\nd,a\n', "line 2: a quote is not closed"),
        ("a,b,c\nAnn,Bo,?\nCy,Di,1\nDi,Ed,2\n", r"line 2: '\?' is not a number"),
        ("1,2\n#REF!,3\n3,4\n", "line 2: .* may be a comment or an edge"),
        ("1.2E+15,3.4E+15\n1.2E+15,5E+15\n", "line 1: a spreadsheet"),
        ("a,Zoë\nZoe\u0308,a\n", "line [12]: .* look alike"),
        ("day,who,whom,calls\nMon,a,b,1\nTue,b,c,2\n", "give source_column="),
        ("1\n2\n3\n", "an edge needs two columns"),
        ("0,1,1\n1,0,0\n1,0,0\n", "adjacency matrix"),
        ("Ann,Bo,friend\nBo,Cy,foe\n", "give source_column="),
        ("1 2 3 99\n1 1 4 99\n", "give source_column="),
        ("".join(f"{20 * t} {t % 5 + 1} {t % 7 + 1}\n" for t in range(1, 60)), "not alike"),
        ("".join(f"{t} {t % 11} {t % 13}\n" for t in range(30)), "not alike"),
        ("a b 1700000000\nb c 1700000060\n", "may hold times"),
        ("a b 1999\nb c 2004\n", "may hold times"),
        ("".join(f"{t % 6 + 1} {t % 11 + 1}\n" for t in range(30)), "two_mode=True"),
        ("author,paper\n1,1\n2,1\n", "two_mode=True"),
        ('source,target,note\na,b,"5 inch\nb,c,x\n', "line 2: a quote is not closed"),
        ('source,target,note\na,b,"5\nb,c,x\nc,d,"y z\n', "line 2: a quote is not closed"),
        ("# tgpa/2 nodes 3\n0 1\n", "upgrade"),
        ("# tgpa/1 nodes many\n0 1\n", "damaged"),
        ("# tgpa/1 names a b\n0 5\n", "has 3 nodes, but its tgpa comments name 2"),
    ],
)
def test_a_broken_list_is_refused_by_line(read, text, message):
    with pytest.raises(FileFormatError, match=rf"net\.txt: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "flag", "options", "expected"),
    [
        ("who,whom\nAnn,Bo\nBo,Cy\nCy,Ann\n", "header=True", {"header": True}, NAMED),
        ("x,y\nAnn,Bo\nBo,Cy\nCy,Ann\n", "header=False", {"header": False}, [("x", "y"), *NAMED]),
        ("3 4\n1 2\n2 3\n3 1\n1 1\n", "header=True", {"header": True}, [*NUMBERED, ("1", "1")]),
        ("Friends\nAnn,Bo\nBo,Cy\nCy,Ann\n", "skip_rows=", {"skip_rows": 1}, NAMED),
        ("1 2\n2 3\n3 1\nNA 3\n", "named=True", {"named": True}, [*NUMBERED, ("NA", "3")]),
        ("a,#b\n#b,c\n", "comments=", {"comments": "none"}, [("a", "#b"), ("#b", "c")]),
        ("a,b\n#b,c\n", "comments=", {"comments": "#"}, [("a", "b")]),
        ("a;b;1,250\n", "decimal=", {"decimal": ","}, [("a", "b", 1.25)]),
        ("a;b;1,250\n", "decimal=", {"decimal": "."}, [("a", "b", 1250)]),
        ("1:2\n2:3\n3:1\n", "separator=", {"separator": ":"}, NUMBERED),
        ("é,b\n".encode("cp1252"), "encoding=", {"encoding": "cp1252"}, [("é", "b")]),
        ("é\tb\n".encode("utf-16"), "encoding=", {"encoding": "utf-16"}, [("é", "b")]),
        (
            "Ann met Bo\nBo met Cy\nCy met Ann\n",
            "target_column=",
            {"source_column": 1, "target_column": "3"},
            NAMED,
        ),
        (
            "id,x,y,z\n7,1,2,5\n",
            "source_column=",
            {"source_column": "Y", "target_column": "x", "weight_column": "z"},
            [("2", "1", 5)],
        ),
        (
            "from,to,type\n1,2,Directed\n2,3,Undirected\n3,1,Directed\n",
            "directed=False",
            {"directed": False},
            NUMBERED,
        ),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(
    read, rows, text, flag, options, expected
):
    with pytest.raises(FileFormatError, match=flag):
        read(text)
    assert rows(read(text, **options)) == expected


def test_weights_can_be_ignored_or_required(read):
    assert read("1 2 1\n2 3 ?\n", weighted=False).weights is None
    with pytest.raises(FileFormatError, match="no weights"):
        read("1 2\n", weighted=True)


@pytest.mark.parametrize(
    "options",
    [
        {"separator": "::"},
        {"format": "dot"},
        {"heder": True},
        {"skip_rows": -1},
        {"directed": "yes"},
        {"encoding": "klingon"},
        {"source_column": 3},
        {"source_column": 1, "target_column": 1},
    ],
)
def test_a_wrong_option_is_refused(read, options):
    with pytest.raises(InputError):
        read("1 2\n", **options)


def test_an_absurd_node_count_is_refused(read):
    with pytest.raises(LimitError):
        read("# tgpa/1 nodes 99999999999999\n0 1\n")


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("3\n1.5\n\n2e1\n", None),
        ("# sizes\nword count\n3\n1.5\n20\n", None),
        ("word count\n3\n1.5\n20\n", "Word Count"),
        ("city,size\nA,3\nB,1.5\nC,20\n", None),
        ("Cities\n\nrank;size\n1;3\n2;1,5\n3;20\n", "size"),
        ("1 3\n2 1.5\n3 20\n", 2),
    ],
)
def test_a_column_of_values(saved, text, column):
    assert io.read_values(saved(text), column=column)[0].tolist() == [3, 1.5, 20]


def test_values_with_decimal_commas(saved):
    assert io.read_values(saved("size\n3,0\n1,5\n"), decimal=",")[0].tolist() == [3, 1.5]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("rank,size\n1,3\n", None, r"choose one column(.|\n)*rank  size"),
        ("rank,size\n1,3\n", "area", "no single column is 'area'"),
        ("3\n4\nNA\n5\n", None, "line 3: 'NA' is not a number"),
        ("NA\n4\n5\n", None, "line 1: 'NA' is not a number"),
        ("city,size\nA,about 3\nB,4\nC,5\n", None, "line 2: 'about 3' is not a number"),
        ("city,size\nA,3\nB,4\nTotal,7\n", None, "line 4: this is the total"),
        ("# nothing\n", None, "no values"),
    ],
)
def test_unclear_values_are_refused(saved, text, column, message):
    with pytest.raises(FileFormatError, match=message):
        io.read_values(saved(text), column=column)
