"""Everything that is wrong with a Stan program that runs, and which of its parts are right."""

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral

import numpy as np

from autograde.checker.credit import Part, share
from autograde.checker.forms import listed
from autograde.checker.stan import quantities, terms
from autograde.checker.stan import statements as stan
from autograde.checker.stan.probes import Behaviour, Probes, differ, support_differences
from autograde.checker.stan.terms import Term
from autograde.checker.verdict import Verdict, failed
from course.stan.source import StanError

CANNOT_EVALUATE = failed(
    "Your model cannot be evaluated at ordinary parameter values. Look for a distribution given "
    "an argument out of range, such as a negative scale, for a variable used before it is "
    "assigned, and for a bound that is too tight."
)
OTHER_DENSITY = failed(
    "Your log density differs from the model's by more than a constant. Compare the likelihood "
    "and each prior with the task, term by term."
)


@dataclass
class Faults:
    bounds: dict[str, Verdict] = field(default_factory=dict)
    terms: dict[Term, Verdict] = field(default_factory=dict)
    unplaced: list[Verdict] = field(default_factory=list)  # a density wrong in no one term
    quantities: dict[str, Verdict] = field(default_factory=dict)

    @property
    def of_the_model(self) -> list[Verdict]:
        return [*self.bounds.values(), *self.terms.values(), *self.unplaced]

    def verdict(self) -> Verdict | None:
        found = [*self.of_the_model, *self.quantities.values()]
        if not found:
            return None
        said = found if self.of_the_model else [failed("The model is right."), *found]
        line = next((verdict.line for verdict in found if verdict.line), None)
        return replace(functools.reduce(Verdict.then, said), mistake=found[0].mistake, line=line)

    def right_parts(self, probes: Probes, weights: Mapping[Part, float]) -> dict[Part, float]:
        """The parameters share the priors, by their own weights."""
        wrong = {*self.bounds, *self.quantities}.union(*(term.about for term in self.terms))
        if self.unplaced:
            wrong |= {*probes.parameters, terms.LIKELIHOOD}
        priors = share({name: name not in wrong for name in probes.parameters}, weights)
        model: dict[Part, float] = {"priors": priors, "likelihood": terms.LIKELIHOOD not in wrong}
        return model | {name: name not in wrong for name in probes.quantities}


def model_faults(yours: Behaviour, right: Behaviour) -> Faults:
    bounds = support_differences(yours, right)

    def declaration(name: str, text: str) -> list[str]:
        return ["".join(statement.text.split()) for statement in stan.setting(name, text)]

    # One bound that rules out the base point makes every parameter's values look ruled out.
    blamed = [n for n in bounds if declaration(n, yours.text) != declaration(n, right.text)]
    faults = Faults(
        {n: replace(bounds[n], line=stan.line_of(n, yours.text)) for n in blamed or bounds}
    )
    if faults.bounds or differ(yours.log_density, right.log_density):
        faults.terms = _wrong_terms(yours.text, right)
        if not (faults.bounds or faults.terms):
            faults.unplaced = [CANNOT_EVALUATE if yours.failure else OTHER_DENSITY]
    return faults


def _wrong_terms(text: str, right: Behaviour) -> dict[Term, Verdict]:
    yours, theirs = (terms.separated(one, right.probes) for one in (text, right.text))
    return terms.wrong_terms(yours, theirs, right.probes)


def faults(yours: Behaviour, right: Behaviour) -> Faults:
    return _with_quantities(model_faults(yours, right), yours.text, yours, right)


def faults_of_one_that_stops(text: str, right: Behaviour) -> Faults:
    """Each part is run alone, so that a bad index costs only the part that holds it."""
    model = [statement for statement in stan.statements(text) if statement.adds_density]
    try:
        found = model_faults(Behaviour(stan.reduced(text, model, text), right.probes, 1), right)
    except StanError:
        found = Faults(terms=_wrong_terms(text, right))
    return _with_quantities(found, text, None, right)


def _with_quantities(found: Faults, text: str, yours: Behaviour | None, right: Behaviour) -> Faults:
    for name in right.probes.quantities:
        if verdict := _quantity_fault(name, text, yours, right):
            shared = stan.behind([name], text) & stan.behind([name], right.text)
            if earlier := shared.intersection(found.quantities):
                verdict = failed(f"`{name}` is computed from `{min(earlier)}`.")
            elif verdict.mistake == "wrong_quantity" and (absent := _left_out(name, text, right)):
                verdict = verdict.then(failed(f"It takes no account of {listed(absent)}."))
            found.quantities[name] = replace(verdict, line=stan.line_of(name, text))
    return found


def _left_out(name: str, text: str, right: Behaviour) -> list[str]:
    """The data and parameters that only the reference's quantity needs, other than sizes."""
    data = (key for key, value in right.probes.data[0].items() if not isinstance(value, Integral))
    in_headers = (other for s in stan.statements(text) if s.is_header for other in s.names)
    absent = stan.behind([name], right.text) - stan.behind([name, *in_headers], text)
    return [f"`{other}`" for other in (*data, *right.probes.parameters) if other in absent]


def _quantity_fault(
    name: str, text: str, yours: Behaviour | None, right: Behaviour
) -> Verdict | None:
    """One statement that fails leaves the whole block without values, as does a failing model."""
    ran = yours.quantities if yours and all(yours.quantities) else []
    if yours and any(not np.isnan(draws.get(name, np.nan)).any() for draws in ran):
        return quantities.difference(name, yours, right)
    if [s.block for s in stan.setting(name, text)][-1:] == ["model"]:
        words = f"`{name}` is declared in the `model` block, whose variables are not reported."
        return failed(words, mistake="quantity_missing")
    for statement in stan.setting(name, text):
        for other in sorted(statement.names - statement.sets):
            given = [s.start for s in stan.setting(other, text) if s.equals]
            if given and min(given) > statement.start:
                words = f"`{name}` uses `{other}` before that has been given a value."
                return failed(words, mistake="used_before_set")
    alone = stan.reduced(text, stan.setting(name, text), right.text)
    try:
        return quantities.difference(name, Behaviour(alone, right.probes, stream=1), right)
    except StanError:
        return failed(f"`{name}` cannot be computed.", mistake="wrong_quantity")


def alike(a: Behaviour, b: Behaviour) -> bool:
    cause = re.compile(r"^\w+: \w+ \w+")  # the function and its argument, without the value
    return (
        cause.findall(a.failure) == cause.findall(b.failure)
        and a.allowed == b.allowed
        and not differ(a.log_density, b.log_density)
        and not differ(b.log_density, a.log_density)
        and not any(
            quantities.difference(name, *pair)
            for name in a.probes.quantities
            for pair in ((a, b), (b, a))
        )
    )
