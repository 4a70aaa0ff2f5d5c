"""Reading graphs."""

import bz2
import random
from string import ascii_lowercase

import dimod
import networkx as nx
import numpy as np
import pytest

from pebblpy import InputError
from tests.anneal.saving import matrix_files, saved

MARKET = "%%MatrixMarket matrix "


def edges_of(graph):
    """With their weights added up."""
    totals = {}
    for tail, head, weight in zip(graph.tails, graph.heads, graph.weights, strict=True):
        pair = frozenset([graph.nodes[tail], graph.nodes[head]])
        totals[pair] = totals.get(pair, 0) + weight
    return totals


def weighted(edges):
    return {frozenset(edge[:2]): edge[2] if edge[2:] else 1 for edge in edges}


def lines_of(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "4 2 \n1 2 1\n3 2 1\n",
        "\ufeff# a path\r\n4,2\r\n\r\n1,2,1.0\r\n3;2;1e0\r\n,,\r\n",
        "c DIMACS\np edge 4 2\ne 1 2\nE\t3\t2\n",
        "p col 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p tw 4 2\n1 2\n3 2\n",
        "p sp 4 2\na 1 2 1\na 3 2 1\n",
        f"{MARKET}coordinate pattern symmetric\n% a path\n4 4 2\n2 1\n3 2 ",
    ],
)
def test_a_graph_in_any_spelling(read, text):
    graph = read("maxcut", text).graph
    assert list(graph.nodes) == [1, 2, 3, 4]
    assert edges_of(graph) == weighted([(1, 2), (2, 3)])


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("# FromNodeId\tToNodeId\n0\t70\n70\t0\n70\t5\n", [(0, 70), (5, 70)]),
        ("c a triangle\n1 2\n2 3\n3 1\n", [(1, 2), (1, 3), (2, 3)]),
        ("4 2\n1 7\n7 2", [(4, 2), (1, 7), (7, 2)]),
        ("# Nodes: 3 Edges: 3\n3 2\n1 2\n1 3", [(1, 2), (1, 3), (2, 3)]),
        ("3 2\n0 1 4\n1 2 5", [(0, 1, 4), (1, 2, 5)]),
        ("3 2\n1 2\n2 3", [(1, 2), (2, 3)]),
        ("3 3\n1 2\n2 3\n3 1", [(1, 2), (1, 3), (2, 3)]),
        ("3 2\na b\nb c", ["ab", "bc"]),
        ("2 0 # first\n0 1\n1 2 # last", [(0, 1), (0, 2), (1, 2)]),
        ("-1 1152921504606846977\n", [(-1, 2**60 + 1)]),
        ("cat dog\nCat cow\nc C#", [("cat", "dog"), ("Cat", "cow"), ("c", "C#")]),
        ("07 7\n7 a\na b", [("07", "7"), "7a", "ab"]),
        ('from,to\nNew York,"Paris, TX"\n', [("New York", "Paris, TX")]),
        ("Id,Target,Source,Type,Weight\n0,a,b,Undirected,2\n", [("a", "b", 2)]),
        ("row,col,value\n0,1,5\n1,2,3\n0,2,4\n", [(0, 1, 5), (1, 2, 3), (0, 2, 4)]),
        (",0,1\n0,1,2\n1,1,4\n2,2,4\n", [(1, 2), (1, 4), (2, 4)]),
        (",0,1\n,1,2\n", [(0, 1), (1, 2)]),
        ("0,1,2\na,b,4\n", [("a", "b", 4)]),
        (lines_of([i, 9, {"weight": 2}] for i in range(4)), [(i, 9, 2) for i in range(4)]),
        ("v1 v2\nv3 v4\n", [("v1", "v2"), ("v3", "v4")]),
        ("cost,from,to\n5,1,2\n7,2,3\n", [(1, 2, 5), (2, 3, 7)]),
        ("0 1 {}\nc 1 {}\n", ["01", "c1"]),
        (",Source,Target,Type\n0,a,b,Directed\n", ["ab"]),
        ("source,target\n1,2.0\n2,3.0\n", [(1, 2), (2, 3)]),
        ("city1;city2;km\n1;2;5\n2;3;7\n", [(1, 2, 5), (2, 3, 7)]),
        ("sep=;\n1;2;0,5\n2;3;1,250\n", [(1, 2, 0.5), (2, 3, 1.25)]),
        ('0 1 {"weight":7}\n', [(0, 1, 7)]),
        ("3 2 {}\n1 2 {}\n1 3 {}\n", [(1, 2), (1, 3), (2, 3)]),
        ("0 1 {'a': {'weight': 3}}\n1 2 {'a': '#f', 'weight': -4}\n", [(0, 1), (1, 2, -4)]),
        ("1 2 1\n2 3 1\n1 3 1\n", [(1, 2), (1, 3), (2, 3)]),
        ("1 2\n2 3\n", [(1, 2), (2, 3)]),
    ],
)
def test_a_list_of_edges_with_one_reading(read, text, edges):
    assert edges_of(read("maxcut", text).graph) == weighted(edges)


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("1 2 1\n1 2 1\n", 2),
        ("1 2 1\n1 2 1\n2 3 2\n3 4 1\n", 2),
        ('1.0 2.0 0.5\n"2","1","2"\n', 2.5),
        ("1 2\n2 1\n1 2\n", 1),
        ("1 2\n2 1\n2 3 2\n", 1),
        ("1 2 {}\n2 1 {}\n2 3 {'weight': 2}\n", 1),
        ("2 4" + "\n1 2" * 4, 1),
    ],
)
def test_weights_add_up_and_an_edge_without_one_counts_once(read, text, weight):
    assert edges_of(read("maxcut", text).graph)[frozenset([1, 2])] == weight


def test_weights_listed_both_ways_count_once_on_request(read, caplog):
    text = "1 2 5\n2 3 -1\n3 2 -1\n2 1 5\n"
    once = read("maxcut", text, ignore_repeats=True).graph
    assert (edges_of(once), caplog.text) == (weighted([(1, 2, 5), (2, 3, -1)]), "")
    assert edges_of(read("maxcut", text).graph) == weighted([(1, 2, 10), (2, 3, -2)])
    assert "--ignore-repeats" in caplog.text


def test_a_colouring_files_triangle_has_a_cut_of_2(read):
    text = "p edge 3 6\ne 1 2\ne 2 1\ne 2 3\ne 3 2\ne 1 3\ne 3 1\n"
    assert (
        read("maxcut", bz2.compress(text.encode()), "a.col.bz2").solve(dimod.ExactSolver()).value
        == 2
    )


def test_nodes_weights_count_in_an_independent_set(read):
    path = nx.path_graph([1, 2, 3])
    nx.set_node_attributes(path, {1: 2, 2: 9, 3: 2}, "weight")
    dimacs = "p edge 3 2\nn 1 2\nn 2 9\nn 3 2\ne 1 2\ne 2 3\n"
    for content in dimacs, saved(lambda file: nx.write_graphml(path, file)):
        answer = read("mis", content).solve(dimod.ExactSolver())
        assert (answer.value, answer.solution) == (9, [2])


def test_a_graph_without_edges(read):
    assert read("mis", "3 0\n").solve(dimod.ExactSolver()).solution == [1, 2, 3]


def test_no_list_of_edges_is_misread_whole_or_cut_short(read):
    draw, refused = random.Random(1), 0
    for seed in range(200):
        size, first = draw.randint(3, 8), draw.randint(0, 1)
        graph = nx.gnm_random_graph(size, draw.randint(2, 12), seed)
        edges = [draw.sample([u + first, v + first], 2) for u, v in graph.edges]
        draw.shuffle(edges)
        assert edges_of(read("maxcut", lines_of(edges), header=False).graph) == weighted(edges)
        try:
            assert edges_of(read("maxcut", lines_of(edges)).graph) == weighted(edges)
        except InputError as error:
            assert "--no-header" in str(error)
            refused += 1
        rows = [(size, len(edges)), *edges]
        assert edges_of(read("maxcut", lines_of(rows), header=True).graph) == weighted(edges)
        with pytest.raises(InputError, match="line 1: "):
            read("maxcut", lines_of(rows[: draw.randint(1, len(edges))]))
    assert refused < 20


@pytest.mark.parametrize(
    ("text", "option", "edges"),
    [
        ("3 2\n1 2\n1 3", {"header": True}, [(1, 2), (1, 3)]),
        ("3 2\n1 2\n1 3", {"header": False}, [(1, 2), (1, 3), (2, 3)]),
        ("3 2\n10 20\n20 10\n20 30\n30 20", {"header": True}, [(10, 20), (20, 30)]),
        ("3 3 2\n2 1 5\n3 1 4", {"header": True}, [(1, 2, 5), (1, 3, 4)]),
        ("person,friend\na,b\n", {"header": True}, ["ab"]),
        ("0 5\n5 0", {"matrix": True}, [(0, 1, 5)]),
        ("0,1,0\n0,0,1\n1,0,0", {"matrix": True}, [(0, 1), (1, 2), (0, 2)]),
        ("1 2 3\n2 3 1\n3 1 2", {"header": False}, [(1, 2, 3), (2, 3, 1), (1, 3, 2)]),
    ],
)
def test_two_readings_need_the_option_that_the_message_names(read, text, option, edges):
    [(name, value)] = option.items()
    with pytest.raises(InputError, match=f"--{'' if value else 'no-'}{name}"):
        read("maxcut", text)
    assert edges_of(read("maxcut", text, **option).graph) == weighted(edges)


@pytest.mark.parametrize("names", [range(6), ["c", "Ab", "p", "e", "é", "ab"]])
@pytest.mark.parametrize(
    "write",
    [
        nx.write_edgelist,
        lambda graph, file: nx.write_edgelist(graph, file, delimiter=","),
        nx.write_weighted_edgelist,
        nx.write_graphml,
        nx.write_gexf,
        nx.write_gml,
    ],
)
def test_what_networkx_writes(read, write, names):
    graph = nx.cycle_graph(names)
    graph.add_edge(names[1], names[4], weight=2.5, colour="#0f0")
    graph.add_edge(names[2], names[2], weight=-3.0)
    found = read("maxcut", saved(lambda file: write(graph, file))).graph
    assert edges_of(found) == weighted(graph.edges(data="weight", default=1))


def test_the_header_may_be_the_numbers_that_pandas_gives_columns(read):
    assert edges_of(read("maxcut", "0,1\n5,6\n", header=True).graph) == weighted([(5, 6)])


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("names", [ascii_lowercase, ["V1", "V2", "V3", "V4"], range(1, 6)])
def test_a_matrix_whose_titles_could_head_a_table_of_edges(read, names, index):
    graph = nx.cycle_graph(names)
    found = read("maxcut", nx.to_pandas_adjacency(graph).to_csv(index=index)).graph
    assert edges_of(found) == weighted(graph.edges)


@pytest.mark.parametrize("delimiter", " ,\t")
def test_a_grid_with_numpys_weights(read, delimiter):
    grid = nx.grid_2d_graph(2, 2)
    nx.set_edge_attributes(grid, np.float64(0.5), "weight")
    found = read("maxcut", saved(lambda file: nx.write_edgelist(grid, file, "#", delimiter))).graph
    assert edges_of(found) == weighted((str(u), str(v), 0.5) for u, v in grid.edges)


@pytest.mark.parametrize("size", [3, 4, 7])
@pytest.mark.parametrize("part", [np.array, np.triu, np.tril])
def test_an_adjacency_matrix_gives_each_edge_once(read, size, part):
    upper = np.triu(np.random.default_rng(size).integers(0, 4, (size, size)), 1)
    for content in matrix_files(part(upper + upper.T)):
        assert (read("maxcut", content).graph.adjacency.toarray() == upper + upper.T).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n", "no data"),
        ("my graph\n2 1\n1 2 1", "line 1: .* a title needs a #"),
        ("Graph 1\n1 2\n2 3", "line 1: expected nodes that are whole numbers"),
        ("99999999999 1\n1 2 1", "line 1: .* more than the limit"),
        ("3 99999999999\n1 2 1", "line 1: .* but 1 follow"),
        ("3 5\n1 2 1\n\n2 3\n1 3 1", "line 4: expected a weight"),
        ("3 2\n1 3 1\n0 2 1", "line 3: expected whole numbers from 1 to 3"),
        ("3 1\n1.5 2 1", "line 2: expected nodes that are whole"),
        ("3 1\n1 2 0,5", "line 2: .* but found '1 2 0,5'"),
        ("3 1\n1 2 nan", "line 2: .* a finite weight"),
        (f"3 2\n1 2 {2**60}\n2 3 {2**53 + 1}", "line 3: .* holds exactly"),
        (f"p edge 1 0\nn 1 {2**53 + 1}", "line 2: .* holds exactly"),
        (saved(lambda file: np.save(file, [[2**53 + 1]])), "holds exactly"),
        ("1;2;1,500\n", "line 1: .* a finite weight"),
        ("1,2\n#N/A,3\n", "line 2: a cell holds the error #N/A"),
        ("source,target,weight\na,b,\n", "line 2: .* a finite weight"),
        ("n/a,5,1,2\n5,0,1,1\n1,1,0,1\n2,1,1,0", "line 1: expected 4 numbers"),
        ("from,to,year\n1,2,1999\n", "line 1: title the column 'year' 'weight', or remove it"),
        ("my graph\na b 1\n", "line 1: .* a title needs a #"),
        ("1,2,4\n1,,5\n", "line 2: expected two nodes"),
        ("4 3\n1 2\n3 4", "line 1: .* only 2 follow"),
        ("# Nodes: 3 Edges: 3\n0 1\n0 2", "announces 3 edges, but 2 follow"),
        ("New York Paris {}", "line 1: .* names with spaces"),
        ("p edge 3 2\nn 1 2\ne 1 2\n", "line 1: .* 2 edges, but 1 follow"),
        ("p edge 3 1\nn 1 2\ne 1 2\nn 1 3", "line 4: expected one weight for each node"),
        (f"{MARKET}coordinate complex general\n", "line 1: expected a real"),
        (f"{MARKET}coordinate real general\n2 2 1\n2 1 0,5", "line 3: expected 3 numbers"),
        (f"{MARKET}coordinate real general\n2 3 1\n2 1 5", "line 2: .* square"),
        (f"{MARKET}array real symmetric\n2 2\n0\n1\n", "3 entries, but 2 follow"),
        (",a,b\na,0,1\nb,2,0", "not symmetric: it has both 1 and 2 between a and b"),
        (",a,b\nb,1,0\na,0,1", "in the same order"),
        ("0 1 1 1\n1 0 1 1\n1 1 x 1\n1 1 1 0", "line 3: expected 4 numbers"),
        (saved(lambda file: np.save(file, np.array([[{}]]))), "not a usable array"),
        (saved(lambda file: np.save(file, np.ones((3, 2)))), r"the shape \(3, 2\)"),
        (saved(lambda file: np.save(file, np.full((2, 2), np.nan))), "finite"),
        ("<graphml><graph>", "not usable GraphML"),
        (saved(lambda file: nx.write_multiline_adjlist(nx.path_graph("ab"), file)), "two nodes"),
        ("p cnf 3 2\n1 2 0\n2 3 0", "line 1: .* not a graph"),
        ("*Vertices 2\n*Edges 1\n1 2", "Pajek"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(read, content, cause):
    with pytest.raises(InputError, match=f"input.*{cause}"):
        read("maxcut", content)


def test_a_formulations_own_refusal_names_the_file(read):
    with pytest.raises(InputError, match="input: modularity needs"):
        read("modularity", "3 1\n1 2 -1")
