"""The commands of `pebblpy hardness` that apply a model: `predict`, `select` and `schedule`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

import pebblpy
from pebblpy import InputError

from .. import options
from ..bundles import with_options
from ..instance_options import IgnoreRepeats, Matrix, instance_options
from ..reading import with_reading
from ..shell import Shell, log, open_shell
from .families import KINDS, family_for

if TYPE_CHECKING:
    import pandas as pd

    from ...hardness.models.model import HardnessModel
    from ...lpboost import Reading

Solver = Annotated[str | None, Option(metavar="NAME", help="By default the selected one.")]
Sheet = tuple["pd.DataFrame", dict[str, Any]]
"""A row for each instance, and more fields for ``--json``."""


class Request(NamedTuple):
    model: Annotated[Path, Argument(metavar="MODEL", help="A file written by `hardness train`.")]
    files: Annotated[
        list[str],
        Argument(metavar="FILE...", help="Tables of features or, with --kind, instances."),
    ]
    kind: Annotated[str | None, Option("--kind", metavar="KIND", help=f"{KINDS}.")] = None
    setting: Annotated[
        str | None,
        Option(metavar="A=1,B=2", help="Values of the parameters that `collect` varied."),
    ] = None
    header: Annotated[
        bool, Option("--header", help="With --kind: the first line of an instance is a header.")
    ] = False
    matrix: Matrix = None
    ignore_repeats: IgnoreRepeats = None
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the CSV here instead.")
    ] = None
    as_json: options.Json = False
    quiet: options.Quiet = False


@with_options("request", Request)
@with_reading
def predict(
    request: Request,
    reading: "Reading",
    solver: Solver = None,
    level: Annotated[float, Option(metavar="P", help="The chance that a range is right.")] = 0.8,
) -> None:
    """Print each instance's predicted seconds, with a range, as CSV."""
    _answer(request, reading, lambda model, features: (model.predict(features, solver, level), {}))


@with_options("request", Request)
@with_reading
def select(request: Request, reading: "Reading") -> None:
    """Print the solver to run on each instance, as CSV."""

    def sheet(model: "HardnessModel", features: "pd.DataFrame") -> Sheet:
        if not model.portfolio:
            raise InputError(
                f"{request.model}: to select, train on several solvers' runs of the same instances"
            )
        if model.portfolio.is_constant:
            log.info("The features did not tell the solvers apart, so all get the single best.")
        if steps := ", then ".join(f"{name} for {limit:.3g} s" for name, limit in model.presolvers):
            log.info("Before the selected solver, try %s.", steps)
        return model.predict(features)[["solver", "seconds"]], {"presolvers": model.presolvers}

    _answer(request, reading, sheet)


@with_options("request", Request)
@with_reading
def schedule(
    request: Request,
    reading: "Reading",
    cores: Annotated[int, Option(metavar="N", min=1, help="How many jobs run at once.")],
    solver: Solver = None,
) -> None:
    """Print the order in which to start jobs so that the last ends early, as CSV."""
    from ...hardness.uses import scheduling

    def sheet(model: "HardnessModel", features: "pd.DataFrame") -> Sheet:
        jobs = model.predict(features, solver)[["solver", "seconds"]]
        plan = scheduling.schedule(jobs["seconds"], cores)
        arrival = scheduling.dispatch(jobs["seconds"], cores).makespan
        log.info("Predicted makespan: %.3g s, against %.3g s as given.", plan.makespan, arrival)
        rows = jobs.iloc[plan.jobs].assign(core=plan.cores, start=plan.starts)
        return rows, {"makespan": plan.makespan, "makespan_as_given": arrival}

    _answer(request, reading, sheet)


def _answer(
    request: Request, reading: "Reading", sheet: Callable[["HardnessModel", "pd.DataFrame"], Sheet]
) -> None:
    from ...hardness.models.model import HardnessModel
    from ...lpboost.predictions import spreadsheet_safe

    def work() -> None:
        model = HardnessModel.load(request.model)
        setting = _setting(request, model)
        features = _features(request, model, reading, shell).assign(**setting)
        if absent := [name for name in model.features if name not in features]:
            log.warning("These features count as missing: %s.", ", ".join(absent))
        rows, fields = sheet(model, features)
        rows = rows.rename_axis("instance").reset_index()
        safe = rows.assign(
            **{name: rows[name].map(spreadsheet_safe) for name in ("instance", "solver")}
        )
        text = safe.to_csv(index=False, float_format="%.4g", lineterminator="\n").removesuffix("\n")
        shell.save(request.output, lambda: text)
        if request.as_json or not request.output:
            shell.show({"instances": rows.to_dict("records"), **fields}, text)

    with open_shell(request.as_json, request.quiet, searches=False) as shell:
        shell.check_outputs(request.output, inputs=(request.model, *request.files))
        pebblpy.on_root(shell.comm, work)
        shell.finish("finished")


def _setting(request: Request, model: "HardnessModel") -> dict[str, Any]:
    from ...hardness.uses.parameters import as_features, parse_setting

    setting = as_features(parse_setting(request.setting)) if request.setting else {}
    for name, value in setting.items():
        choices = model.levels.get(name)
        known = str(value) in choices if choices else not isinstance(value, str)
        if name not in model.levels or not known:
            raise InputError(f"{request.model}: it has no feature {name} that can be {value!r}")
    return setting


def _features(
    request: Request, model: "HardnessModel", reading: "Reading", shell: Shell
) -> "pd.DataFrame":
    import pandas as pd

    from ...hardness.tables.run_tables import read_features

    if not request.kind:
        reading = replace(reading, missing=(*model.missing, *reading.missing))
        try:
            return pd.concat([read_features(path, model.levels, reading) for path in request.files])
        except InputError as error:
            raise InputError(f"{error} (if it is an instance, add --kind)") from None
    header = True if request.header else False if reading.no_header else None
    layout = instance_options(header, request.matrix, request.ignore_repeats)
    family, rows = family_for(request.kind, model.solvers, **layout), []
    for number, path in enumerate(request.files, start=1):
        shell.display.update(f"instance {number} of {len(request.files)}")
        rows.append(family.features(path))
    return pd.DataFrame(rows, index=request.files)
