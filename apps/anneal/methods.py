"""The samplers by name, and one way to call ours and anyone else's."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pebblpy import InputError

if TYPE_CHECKING:
    import dimod

METHODS = {
    "auto": "samplers.auto.AutoSampler",
    "sa": "samplers.annealing.AnnealingSampler",
    "pt": "samplers.tempering.TemperingSampler",
    "rf": "samplers.rejection_free.RejectionFreeSampler",
    "sb": "samplers.bifurcation.BifurcationSampler",
    "qg": "samplers.quasi_greedy.QuasiGreedySampler",
    "gumbel": "samplers.gumbel.GumbelSampler",
    "eo": "samplers.extremal.ExtremalSampler",
    "ga": "samplers.genetic.GeneticSampler",
    "gd": "samplers.gumbel.GradientSampler",
    "exact": ".qubo.exact.sampler.ExactSampler",
    "dwave": "services.dwave.QpuSampler",
    "leap": "services.dwave.HybridSampler",
    "braket": "services.braket.QaoaSampler",
}


def sampler_for(method: "str | dimod.Sampler") -> "dimod.Sampler":
    """The sampler of that name, or the given one. ``NAME:TEXT`` hands TEXT to its `from_text`."""
    if not isinstance(method, str):
        return method
    name, _, text = method.partition(":")
    if name.lower() not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {name!r}")
    module, _, class_name = METHODS[name.lower()].rpartition(".")
    sampler_type = getattr(import_module(f".{module}", __package__), class_name)
    if text and not hasattr(sampler_type, "from_text"):
        raise InputError(f"the method {name} takes nothing after a colon")
    return sampler_type.from_text(text) if text else sampler_type()


def takes_polynomials(sampler: "dimod.Sampler") -> bool:
    """All of ours have `sample_poly`, so they say whether it works."""
    return getattr(sampler, "takes_polynomials", hasattr(sampler, "sample_poly"))


def sample(method: "str | dimod.Sampler", model: Any, **keywords: Any) -> "dimod.SampleSet":
    """Sample a quadratic or polynomial model, with those keywords that the sampler knows."""
    import dimod

    sampler = sampler_for(method)
    known = {k: v for k, v in keywords.items() if v is not None and k in sampler.parameters}
    if not isinstance(model, dimod.BinaryPolynomial):
        return sampler.sample(model, **known)
    if not takes_polynomials(sampler):
        return _sample_as_quadratic(sampler, model, known)
    return sampler.sample_poly(model, **known)


def _sample_as_quadratic(
    sampler: "dimod.Sampler", model: "dimod.BinaryPolynomial", keywords: dict[str, Any]
) -> "dimod.SampleSet":
    import dimod

    strength = 2 * sum(abs(bias) for term, bias in model.items() if len(term) > 2)
    reduced = dimod.make_quadratic(model, strength, model.vartype)
    # The new variables' labels are text, and a sampler may sort them with the others.
    numbered, labels = reduced.relabel_variables_as_integers(inplace=False)
    found = sampler.sample(numbered, **keywords).relabel_variables(labels)
    found = dimod.keep_variables(found, model.variables)
    return dimod.SampleSet.from_samples(
        found, model.vartype, model.energies(found), info=found.info
    )
