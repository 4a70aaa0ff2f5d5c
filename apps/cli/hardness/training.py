"""`pebblpy hardness train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import pebblpy

from ...anneal.figures import check_picture
from .. import options
from ..display import aligned
from ..reading import with_reading
from ..shell import log, open_shell

if TYPE_CHECKING:
    from ...hardness.tables.runs import Runs
    from ...lpboost import Reading


@with_reading
def train(
    data: Annotated[
        Path, Argument(metavar="RUNS", help="A table of runs, or an ASlib scenario's folder.")
    ],
    reading: "Reading",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="MODEL.json", help="Save the model.")
    ] = None,
    time: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="The seconds. Repeat it if each solver has a column."),
    ] = None,
    cutoff: Annotated[str | None, Option(metavar="T", help="Runs this long timed out.")] = None,
    features: Annotated[
        Path | None, Option(metavar="FILE", help="A table with each instance's features.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="This is no feature. Repeatable.")
    ] = None,
    folds: Annotated[
        int, Option(metavar="K", min=0, max=1000, help="Of cross-validation, which 0 skips.")
    ] = 5,
    plot: Annotated[
        Path | None, Option(metavar="FILE.png", help="Draw predicted against actual times.")
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Learn run times from past runs, and say how well unseen instances are predicted."""
    from ...hardness import HardnessModel, cross_validate, plot_predictions, read_runs

    def work() -> None:
        if plot:
            check_picture(plot)
        runs = read_runs(
            data,
            time=time or (),
            cutoff=cutoff,
            features=features,
            ignore=ignore or (),
            reading=reading,
        )
        shell.display.update("training")
        model = HardnessModel.train(runs, seed)
        shell.save(output, model.to_json)
        fields = _about(runs) | {"presolvers": model.presolvers}
        if folds:
            try:
                checked = cross_validate(runs, folds, seed, shell.display.update)
            except pebblpy.InputError as error:
                log.warning("There are too few runs to validate or plot the model: %s.", error)
            else:
                fields |= {"rmse": checked.rmse, "coverage": checked.coverage}
                fields["selection"] = checked.selection()
                if plot:
                    plot_predictions(runs.log_times, checked.predicted, plot, runs.censored)
        shell.show(fields, _summary(fields))

    if folds == 1 or (plot and not folds):
        raise pebblpy.InputError("cross-validation, which --plot shows, needs --folds 2 or more")
    with open_shell(as_json, quiet, searches=False) as shell:
        shell.check_outputs(output, plot, inputs=(data, features or data))
        pebblpy.on_root(shell.comm, work)
        shell.finish("finished")


def _about(runs: "Runs") -> dict[str, Any]:
    import numpy as np

    from ...hardness import cost_of_omission

    importance = cost_of_omission(runs.features, np.nanmean(runs.log_times, axis=1))
    return {
        "instances": runs.features.index.nunique(),
        "runs": int(np.isfinite(runs.seconds).sum()),
        "timeouts": int(runs.censored.sum()),
        "features": runs.features.shape[1],
        "solvers": runs.solvers,
        "importance": importance.to_dict(),
    }


def _summary(fields: dict[str, Any]) -> str:
    important = ", ".join(f"{name} {cost:.0f}" for name, cost in fields["importance"].items())
    lines = {
        "data": "{runs} runs ({timeouts} timed out) on {instances} instances, "
        "with {features} features".format(**fields),
        "important": important or "no feature",
    }
    if "rmse" in fields:
        lines["error"] = (
            f"a factor of {10 ** fields['rmse']:.2f} (RMSE {fields['rmse']:.3f} in log10)"
        )
        lines["ranges"] = f"{fields['coverage']:.0%} of runs agree with their 80% range"
    if selection := fields.get("selection"):
        lines["selection"] = (
            "PAR10 {par10:.4g} s; the single best, {single_best}, has {par10_single_best:.4g} s, "
            "and an oracle {par10_oracle:.4g} s"
        ).format(**selection)
    return aligned(lines.items())
