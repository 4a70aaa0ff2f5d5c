"""`pebblpy cluster`, `pebblpy tree` and `pebblpy edit-distance`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

from pebblpy import InputError
from pebblpy.errors import errors_in

from .answers import Request, Target, run_formulation, with_request
from .instance_options import with_layout
from .reading import DATA_HELP, with_reading
from .shell import log

if TYPE_CHECKING:
    import pandas as pd

    from ..anneal.core.model import Floats
    from ..anneal.problems.formulation import Answer
    from ..lpboost import Reading, Table

app = Typer()

GRAPH_HELP = "A graph: a list of edges, a matrix, DIMACS, GraphML, GEXF or GML."
DEFAULT_EFFORT = "Without --time-limit it makes one short run."

MaxDegree = Annotated[int, Option(metavar="N", help="The most edges at a node of the tree.")]


@app.command(epilog=DEFAULT_EFFORT)
@with_request
@with_reading
def cluster(
    table: Annotated[str, Argument(metavar="TABLE", help=DATA_HELP)],
    reading: "Reading",
    clusters: Annotated[int, Option("--clusters", "-k", metavar="K", help="How many.")] = 2,
    by: Annotated[
        Literal["k-means", "pairs", "tree"],
        Option(help="Least squared distance to centres, or within pairs; or a tree's parts."),
    ] = "k-means",
    max_degree: MaxDegree = 3,
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Leave this column out. Repeatable.")
    ] = None,
    standardize: Annotated[
        bool, Option("--standardize", help="Give every column the same variance.")
    ] = False,
    *,
    request: Request,
) -> None:
    """Group a table's rows by its columns of numbers."""
    from .. import qubo
    from ..lpboost import read_table

    def read() -> "qubo.Clustering | qubo.TreeClustering":
        points = _points(read_table(table, reading), ignore or [], standardize)
        with errors_in(table):
            if by == "tree":
                return qubo.TreeClustering(points, clusters, max_degree)
            return (qubo.Clustering if by == "pairs" else qubo.KMeansClustering)(points, clusters)

    run_formulation(request, read, (table,), _cluster_fields)


@app.command(epilog=DEFAULT_EFFORT)
@with_request
@with_layout
def tree(
    file: Annotated[Path, Argument(metavar="FILE", help=GRAPH_HELP)],
    max_degree: MaxDegree = 3,
    target: Target = None,
    *,
    request: Request,
    layout: dict[str, Any],
) -> None:
    """Find a light spanning tree with few edges at each node."""
    from ..anneal.problems.graph_files import read_graph
    from ..qubo import SpanningTree

    def read() -> SpanningTree:
        graph = read_graph(file, **layout)
        with errors_in(file):
            return SpanningTree(graph, max_degree)

    run_formulation(request, read, (file,), lambda tree, _: {"bound": tree.bound}, target=target)


@app.command(epilog=DEFAULT_EFFORT)
@with_request
@with_layout
def edit_distance(
    first: Annotated[Path, Argument(metavar="A", help=GRAPH_HELP)],
    second: Annotated[Path, Argument(metavar="B", help="Another.")],
    labels: Annotated[
        bool, Option("--labels", help="Changing an edge's weight is an edit too.")
    ] = False,
    target: Target = None,
    *,
    request: Request,
    layout: dict[str, Any],
) -> None:
    """Find few insertions and deletions that turn one graph into another."""
    from ..anneal.problems.graph_files import read_graph
    from ..qubo import EditDistance

    def read() -> EditDistance:
        graphs = read_graph(first, **layout), read_graph(second, **layout)
        with errors_in(f"{first} and {second}"):
            return EditDistance(*graphs, edge_label="weight" if labels else None)

    def fields(problem: EditDistance, answer: "Answer[Any]") -> dict[str, Any]:
        edits = {kind: count for kind, count in problem.edits(answer.solution).items() if count}
        return {"bound": problem.bound, "edits": edits}

    run_formulation(request, read, (first, second), fields, target=target)


def _points(table: "Table", ignored: list[str], standardize: bool) -> "Floats":
    import numpy as np

    table.check_unweighted()
    unwanted = table.find(ignored).values()
    wanted = {name: column for name, column in table.columns.items() if name not in unwanted}
    frame = replace(table, columns=wanted).undated_frame
    numbers = frame.select_dtypes(["number", "bool"])
    if numbers.empty:
        raise InputError(f"{table.source}: found no column of numbers")
    for name in frame.columns.difference(numbers.columns):
        table.warn(name, "left out, as it does not hold numbers")
    numbers = _without_identifiers(table, numbers)
    log.info("Clustering %d rows by %d columns.", *numbers.shape)
    points: Floats = numbers.to_numpy(np.float64)
    for row, column in np.argwhere(~np.isfinite(points))[:1]:
        place = table.place(row, numbers.columns[column])
        raise InputError(f"{place}: no finite number; fill it in, or --ignore the column")
    if not standardize:
        return points
    return points / np.where(np.ptp(points, axis=0), points.std(axis=0), 1)


def _without_identifiers(table: "Table", numbers: "pd.DataFrame") -> "pd.DataFrame":
    """Unless there is nothing else to cluster by."""
    from ..lpboost.identifiers import names_rows

    columns = {str(name): values.to_numpy(float) for name, values in numbers.items()}
    found = [name for name, values in columns.items() if names_rows(name, "number", values)]
    if len(found) == len(columns):
        return numbers
    for name in found:
        table.warn(name, "left out, as it only numbers the rows")
    return numbers.drop(columns=found)


def _cluster_fields(problem: Any, answer: "Answer[Any]") -> dict[str, Any]:
    """Both objectives, whichever was minimised."""
    import numpy as np

    from ..qubo import TreeClustering
    from ..qubo.points import inertia, pair_sum

    by_tree = isinstance(problem, TreeClustering)
    labels = problem.labels(answer.solution) if by_tree else answer.solution
    return {
        "inertia": inertia(problem.points, labels),
        "pair_sum": pair_sum(problem.points, labels),
        "sizes": np.bincount(labels),
        **({"labels": labels} if by_tree else {}),
    }
