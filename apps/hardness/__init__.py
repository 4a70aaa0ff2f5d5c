"""How long a solver will take: estimates, models trained on past runs, and their uses."""

from pebblpy.lazy import lazy_names

_HOMES = {
    "Annealers": "uses.solvers",
    "Estimate": "estimates.probe",
    "ExactSearch": "uses.solvers",
    "Family": "uses.solvers",
    "Formula": "sat.cnf",
    "GENERATORS": "uses.generators",
    "Generator": "uses.generators",
    "HardnessModel": "models.model",
    "HierarchicalModel": "models.hierarchical",
    "Job": "uses.solvers",
    "Outcome": "uses.solvers",
    "Runs": "tables.runs",
    "RuntimeForest": "models.forest",
    "RuntimeRidge": "models.ridge",
    "SatSolvers": "uses.solvers",
    "Selector": "models.selector",
    "collect": "uses.collecting",
    "cost_of_omission": "models.importance",
    "cross_validate": "models.validation",
    "dispatch": "uses.scheduling",
    "estimate": "estimates.probe",
    "generate": "uses.generation",
    "instance_features": "estimates.kind_features",
    "plot_predictions": "models.plots",
    "problem_features": "estimates.search_features",
    "random_formula": "sat.cnf",
    "read_dimacs": "sat.cnf",
    "read_runs": "tables.run_tables",
    "sat_features": "sat.features",
    "schedule": "uses.scheduling",
    "slurm_request": "estimates.slurm",
    "tune": "uses.tuning",
}

__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
