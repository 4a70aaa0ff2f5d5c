"""`pebblpy fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from . import options
from .reading import Data, with_reading
from .shell import log, open_shell

if TYPE_CHECKING:
    from ..lpboost import FitResult, Reading


@with_reading
def fit(
    data: Data,
    reading: "Reading",
    target: Annotated[
        str | None, Option(metavar="COLUMN", help="The column to predict. By default the last.")
    ] = None,
    nu: Annotated[
        float | None,
        Option(metavar="X", help="The share of rows that may miss the margin, from 0 to 1."),
    ] = None,
    max_rules: Annotated[
        str | None,
        Option(metavar="N", help="The most rules, or none. By default 30; per class if over two."),
    ] = None,
    max_degree: Annotated[
        str | None,
        Option(metavar="N", help="The most conditions in a rule, or none. By default 4."),
    ] = None,
    plain: Annotated[
        bool, Option("--plain", help="Textbook LPBoost: no caps, no refit, to proven optimality.")
    ] = False,
    balanced: Annotated[
        bool, Option("--balanced", help="Give every class the same total weight.")
    ] = False,
    holdout: Annotated[
        float, Option(metavar="FRACTION", help="Set this share of rows aside to measure accuracy.")
    ] = 0.0,
    node_limit: Annotated[
        int | None, Option(metavar="N", help="Nodes for exact pricing. 0 leaves the heuristic.")
    ] = None,
    heuristic: Annotated[
        str | None,
        Option(metavar="NAME", help="A method of `anneal` that finds rules beside exact pricing."),
    ] = None,
    time_limit: options.TimeLimit = None,
    checkpoint: options.Checkpoint = None,
    checkpoint_every: options.CheckpointEvery = "10m",
    workers: options.Workers = 1,
    seed: options.Seed = 0,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="MODEL.json", help="Save the model here.")
    ] = None,
    report: options.Report = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Train a classifier made of a few readable rules."""
    from .. import lpboost

    def read() -> lpboost.Dataset:
        dataset = lpboost.Dataset.of(*lpboost.read_table(data, reading).weighted_split(target))
        return dataset.balanced() if balanced else dataset

    settings = (lpboost.Settings.plain if plain else lpboost.Settings)(
        nu,
        **_caps(max_rules=max_rules, max_degree=max_degree),
        node_limit=node_limit,
        holdout=holdout,
        time_limit=options.checked({"time_limit": time_limit}).time_limit,
        seed=seed,
        heuristic=heuristic,
    )
    with open_shell(as_json, quiet) as shell:
        shell.check_outputs(output, report, inputs=(data,), folder=checkpoint)
        result = lpboost.fit(
            read,
            settings,
            workers=workers,
            comm=shell.comm,
            checkpoint=checkpoint,
            checkpoint_every=checkpoint_every,
            progress=lambda state: shell.display.update(str(state)),
        )
        if shell.is_root:
            output, report = (_sparing(path, result) for path in (output, report))
        shell.save(output, lambda: lpboost.model_json(result.model))
        shell.save(report, lambda: lpboost.report_page(result, Path(data).name))
        shell.show(result.to_dict(), str(result))
        shell.finish(result.status)


def _sparing(path: Path | None, result: "FitResult") -> Path | None:
    """Where to write, so that a fit which was cut short does not replace a finished one's file."""
    has_rules = bool(result.model.rules)
    ran_out = result.status in ("time_limit", "memory_limit") and not has_rules
    is_taken = path and path.is_file() and path.stat().st_size
    if not (path and is_taken and (ran_out or result.status == "interrupted")):
        return path
    if not has_rules:
        log.warning("%s is left as it was, since the fit stopped before it had any rules.", path)
        return None
    beside = path.with_stem(f"{path.stem}.interrupted")
    log.warning("%s is left as it was, and the unfinished fit goes to %s.", path, beside)
    return beside


def _caps(**texts: str | None) -> dict[str, Any]:
    """The caps that were given. `Settings` refuses any that is neither a number nor none."""
    return {
        name: None if text.lower() == "none" else int(text) if text.isdecimal() else text
        for name, text in texts.items()
        if text is not None
    }
