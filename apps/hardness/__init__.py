"""How long a solver will take: estimates, models trained on past runs, and their uses."""

from typing import TYPE_CHECKING

from pebblpy.lazy import lazy_names

if TYPE_CHECKING:
    from .estimates.kind_features import instance_features as instance_features
    from .estimates.probe import Estimate as Estimate
    from .estimates.probe import estimate as estimate
    from .estimates.search_features import problem_features as problem_features
    from .estimates.slurm import slurm_request as slurm_request
    from .models.forest import RuntimeForest as RuntimeForest
    from .models.hierarchical import HierarchicalModel as HierarchicalModel
    from .models.importance import cost_of_omission as cost_of_omission
    from .models.model import HardnessModel as HardnessModel
    from .models.plots import plot_predictions as plot_predictions
    from .models.ridge import RuntimeRidge as RuntimeRidge
    from .models.selector import Selector as Selector
    from .models.validation import cross_validate as cross_validate
    from .sat.cnf import Formula as Formula
    from .sat.cnf import random_formula as random_formula
    from .sat.cnf import read_dimacs as read_dimacs
    from .sat.features import sat_features as sat_features
    from .tables.run_tables import read_runs as read_runs
    from .tables.runs import Runs as Runs
    from .uses.annealers import Annealers as Annealers
    from .uses.collecting import collect as collect
    from .uses.family import Family as Family
    from .uses.family import Job as Job
    from .uses.family import Outcome as Outcome
    from .uses.generation import generate as generate
    from .uses.generators import GENERATORS as GENERATORS
    from .uses.generators import Generator as Generator
    from .uses.scheduling import dispatch as dispatch
    from .uses.scheduling import schedule as schedule
    from .uses.solvers import ExactSearch as ExactSearch
    from .uses.solvers import SatSolvers as SatSolvers
    from .uses.tuning import tune as tune

_HOMES = {
    "Annealers": "uses.annealers",
    "Estimate": "estimates.probe",
    "ExactSearch": "uses.solvers",
    "Family": "uses.family",
    "Formula": "sat.cnf",
    "GENERATORS": "uses.generators",
    "Generator": "uses.generators",
    "HardnessModel": "models.model",
    "HierarchicalModel": "models.hierarchical",
    "Job": "uses.family",
    "Outcome": "uses.family",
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
