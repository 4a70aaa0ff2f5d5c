"""How long a solver will take: estimates, models trained on past runs, and their uses."""

from pebblpy.lazy import lazy_names

_HOMES = {
    "Annealers": "solvers",
    "Estimate": "probe",
    "ExactSearch": "solvers",
    "Family": "solvers",
    "Formula": "cnf",
    "GENERATORS": "generators",
    "Generator": "generators",
    "HardnessModel": "model",
    "HierarchicalModel": "hierarchical",
    "Job": "solvers",
    "Outcome": "solvers",
    "Runs": "runs",
    "RuntimeForest": "forest",
    "RuntimeRidge": "ridge",
    "SatSolvers": "solvers",
    "Selector": "selector",
    "collect": "collecting",
    "cost_of_omission": "importance",
    "cross_validate": "validation",
    "dispatch": "scheduling",
    "estimate": "probe",
    "generate": "generation",
    "instance_features": "kind_features",
    "plot_predictions": "plots",
    "problem_features": "search_features",
    "random_formula": "cnf",
    "read_dimacs": "cnf",
    "read_runs": "run_tables",
    "sat_features": "sat",
    "schedule": "scheduling",
    "slurm_request": "slurm",
    "tune": "tuning",
}

__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
