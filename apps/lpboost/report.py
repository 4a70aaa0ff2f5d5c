"""One self-contained HTML page about a fit."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from pebblpy.charts import Bar, Point, bar_chart, legend, point_chart
from pebblpy.page import page

from .model import Model, Rule
from .result import FitResult, PathPoint, Round, Validation

MOST_COLUMNS = 15
LONGEST_LABEL = 40

STYLE = """
table { width: 100%; border-collapse: collapse; }
caption { padding: 14px 0 4px; font-weight: 600; text-align: left; }
th { color: var(--faint); font-weight: 400; text-align: left; white-space: nowrap; }
th, td { padding: 5px 16px 5px 0; vertical-align: top; }
td, caption, p { overflow-wrap: anywhere; }
tr + tr { border-top: 1px solid var(--rule); }
.figure { width: 1%; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.warning { color: var(--ink); border-left: 3px solid var(--orange); padding-left: 10px; }
.objective, .validation, .tried, .share { --colour: var(--blue); }
.training { --colour: var(--green); }
.chosen { --colour: var(--orange); }
.chosen circle { stroke: var(--colour); stroke-width: 5; }
"""


def report_page(result: FitResult, title: str) -> str:
    """The rules, how well they predict, and how they were found."""
    model = result.model
    warnings = "".join(f'<p class="warning">{escape(text)}</p>' for text in result.warnings)
    sections = {"Rules": warnings + _rules(model)}
    if model.rules:
        sections["Columns"] = _importances(model.importances())
    if result.validation:
        sections["Validation"] = _validation(result.validation)
        sections["Accuracy against size"] = _accuracy_against_size(result.path)
    sections["Convergence"] = _losses(result.path) if result.path else _rounds(result.history)
    sections["The fit"] = _facts(result.facts())
    lead = f"Rules that predict {model.target}, learnt from {result.train.rows:,} rows."
    return page(title, lead, _figures(result), sections, STYLE)


def _figures(result: FitResult) -> dict[str, str]:
    accuracies = {
        "Training accuracy": result.train.share,
        "Validation accuracy": result.validation.accuracy if result.validation else None,
        "Held-out accuracy": result.holdout.share if result.holdout else None,
    }
    shown = {name: f"{share:.1%}" for name, share in accuracies.items() if share is not None}
    return {"Rules": f"{len(result.model.rules):,}", **shown}


def _facts(facts: Mapping[str, str]) -> str:
    rows = (
        f"<tr><th>{escape(name)}</th><td>{escape(fact)}</td></tr>" for name, fact in facts.items()
    )
    return f"<table>{''.join(rows)}</table>"


def _rules(model: Model) -> str:
    tables = []
    for label, intercept in model.intercepts.items():
        rows = [_row("td", f"{intercept:+.4g}", "", "", "always")] if intercept else []
        rows += [_rule_row(rule) for rule in model.rules if rule.label == label]
        if rows:
            heading = _row("th", "Points", "Coverage", "Precision", "If")
            caption = f"<caption>For {escape(label)}</caption>"
            tables.append(f"<table>{caption}{heading}{''.join(rows)}</table>")
    return _note(
        "Each rule that holds gives its points to its class, and the class with the most points is "
        "predicted. Coverage is the share of the training rows where a rule holds, and precision "
        "the share of those that are of its class."
    ) + "".join(tables)


def _rule_row(rule: Rule) -> str:
    shares = f"{rule.coverage:.1%}", f"{rule.precision:.1%}"
    return _row("td", f"{rule.weight:+.4g}", *shares, rule.text)


def _row(tag: str, *cells: str) -> str:
    """Figures, and then a text."""
    *figures, text = map(escape, cells)
    html = "".join(f'<{tag} class="figure">{figure}</{tag}>' for figure in figures)
    return f"<tr>{html}<{tag}>{text}</{tag}></tr>"


def _importances(shares: Mapping[str, float]) -> str:
    names = sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_COLUMNS]
    longest = shares[names[0]] or 1.0
    bars = [Bar(_clip(n), {"share": shares[n] / longest}, f"{shares[n]:.1%}") for n in names]
    which = f" These are the first {len(names)} of {len(shares)}." * (len(names) < len(shares))
    note = _note(f"Each column's share in the variation of the points.{which}")
    return note + bar_chart(bars, "the importance of each column")


def _validation(validation: Validation) -> str:
    bars = [
        Bar(f"fold {number}", {"validation": accuracy}, f"{accuracy:.1%}")
        for number, accuracy in enumerate(validation.fold_accuracies, start=1)
    ]
    return _note(
        f"Accuracy of models made like this one, on rows left out of them: {validation}. "
        "These rows also chose the model, so expect a little less on new ones."
    ) + bar_chart(bars, "accuracy on each fold")


def _accuracy_against_size(path: Sequence[PathPoint]) -> str:
    def dots(points: Iterable[PathPoint]) -> list[Point]:
        return [(p.rules, 100 * p.validation.accuracy) for p in points if p.validation]

    series = {"tried": dots(path), "chosen": dots(point for point in path if point.chosen)}
    note = _note(
        "Validation accuracy, in percent, at each step of the search. Rules are counted "
        "before the final model merges any, and models that reach the cap share a size."
    )
    key = legend({name: name for name in series})
    return note + key + point_chart(series, "{:g} rules", joined=False)


def _losses(path: Sequence[PathPoint]) -> str:
    steps = list(enumerate(path, start=1))
    series: dict[str, list[Point]] = {
        "training": [(step, p.train_loss) for step, p in steps],
        "validation": [(step, p.validation.log_loss) for step, p in steps if p.validation],
    }
    deciding = series["validation"] or series["training"]
    series["chosen"] = [(step, loss) for step, loss in deciding if path[int(step) - 1].chosen]
    note = _note("Log-loss, step by step, as the model grows and then is pruned.")
    key = legend({name: name for name, points in series.items() if points})
    return note + key + point_chart(series, "step {:g}")


def _rounds(history: Sequence[Round]) -> str:
    if not history:
        return _note("The fit ended too soon to leave a history.")
    series: dict[str, list[Point]] = {
        "objective": [(state.rounds, state.objective) for state in history],
        "bound": [(state.rounds, state.bound) for state in history],
    }
    key = legend({"objective": "the LP's objective", "bound": "proven bound"})
    return key + point_chart(series, "round {:g}")


def _note(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _clip(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…"
