"""Which terms of a Stan program's log density are wrong: a prior, a Jacobian or the likelihood.

Each term is evaluated alone, in a copy of the program without the other density statements, and
compared with the same term of the reference.
"""

import functools
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograde.checker.forms import listed
from autograde.checker.stan import statements as stan
from autograde.checker.stan.engines import Interpreted
from autograde.checker.stan.probes import Probes, densities, differ
from autograde.checker.stan.statements import Statement
from autograde.checker.stan.sums import with_sums_apart, without_totals
from autograde.checker.verdict import Verdict, failed
from course.require import Array
from course.stan.layout import closing
from course.stan.source import StanError, declared

LIKELIHOOD = "<likelihood>"
MOST_GROUPINGS = 16


@dataclass(frozen=True)
class Term:
    about: frozenset[str]  # parameters, or the likelihood
    yours: tuple[Statement, ...]
    theirs: tuple[Statement, ...]

    @property
    def is_likelihood(self) -> bool:
        return LIKELIHOOD in self.about

    @property
    def parameters(self) -> str:
        return listed(f"`{name}`" for name in sorted(self.about))

    @property
    def name(self) -> str:
        return "the likelihood" if self.is_likelihood else f"the prior on {self.parameters}"

    def with_likelihood_pieces(self, pieces: Sequence[Statement]) -> "Term":
        yours = [*self.yours, *pieces] if self.is_likelihood else set(self.yours).difference(pieces)
        return replace(self, yours=tuple(sorted(yours, key=lambda statement: statement.start)))

    def only(self, distributions: bool) -> "Term":
        """Its statements that name a distribution, or those that do not, such as a Jacobian."""
        yours, theirs = (
            tuple(s for s in side if s.states_distribution == distributions)
            for side in (self.yours, self.theirs)
        )
        return Term(self.about, yours, theirs)


def _variates(statement: Statement) -> str:
    """What the statement gives a density to."""
    if "~" in statement.text:
        return statement.text.partition("~")[0]
    calls = [
        statement.text[call.end() : closing(statement.text, call.end() - 1)]
        for call in stan.DENSITY.finditer(statement.text)
    ]
    return " ".join(call.partition("|")[0] for call in calls) or statement.text


def _families(statements: Sequence[Statement]) -> set[str]:
    named = (re.findall(r"~\s*(\w+)|(\w+)_lu?p[dm]f", s.text) for s in statements)
    return {"".join(found) for each in named for found in each}


def _subjects(statement: Statement, text: str) -> set[str]:
    found = stan.behind(stan.NAME.findall(_variates(statement)), text)
    for step in stan.statements(text):  # a density may be kept in a variable first
        if step.sets & found and stan.DENSITY.search(step.text):
            found |= step.names
    return found


def _observed(reference: str) -> set[str]:
    """The data that the likelihood is of: neither sizes nor a prior's numbers."""
    program = stan.statements(reference)
    declarations = " ".join(s.text for s in program if s.block in ("data", "parameters"))
    sizes = stan.NAME.findall(" ".join(re.findall(r"\[[^]]*\]", declarations)))
    subjects = {name for s in program if s.adds_density for name in _subjects(s, reference)}
    return subjects.intersection(declared(reference, "data")).difference(sizes)


def terms(text: str, reference: str) -> list[Term]:
    """In the order of the parameters, and then the likelihood. Every statement is in one."""
    observed, parameters = _observed(reference), declared(reference, "parameters")

    def about(program: str) -> dict[Statement, frozenset[str]]:
        found = {}
        for statement in (s for s in stan.statements(program) if s.adds_density):
            subjects = _subjects(statement, program)
            bare = re.findall(r"[~|][^(]*\(?\s*(\w+)\s*[,)]", statement.text)  # mu ~ normal(y, 1)
            is_prior = not observed.intersection([*subjects, *bare])
            own = frozenset(subjects.intersection(parameters) if is_prior else ())
            found[statement] = own or frozenset([LIKELIHOOD])
        return found

    yours, theirs = about(text), about(reference)
    groups = [frozenset([name]) for name in (*parameters, LIKELIHOOD)]
    for shared in (*yours.values(), *theirs.values()):
        joined = shared.union(*(group for group in groups if group & shared))
        groups = list(dict.fromkeys(joined if group & shared else group for group in groups))
    return [
        Term(group, *(tuple(s for s in side if side[s] <= group) for side in (yours, theirs)))
        for group in groups
    ]


@functools.lru_cache(maxsize=256)
def _densities(text: str, probes: Probes) -> list[Array] | None:
    try:
        return densities([Interpreted(text, data) for data in probes.data], probes)
    except StanError:
        return None


def same_density(text: str, wanted: str, probes: Probes) -> bool:
    yours, theirs = _densities(text, probes), _densities(wanted, probes)
    return yours is not None and theirs is not None and not differ(yours, theirs)


def is_right(term: Term, text: str, reference: str, probes: Probes) -> bool:
    yours = stan.reduced(text, term.yours, reference)
    theirs = stan.reduced(reference, term.theirs, reference)
    return not (term.yours or term.theirs) or same_density(yours, theirs, probes)


def separated(text: str, probes: Probes) -> str:
    """The program as its terms are read from it."""
    plain = without_totals(text)
    return with_sums_apart(plain if plain == text or same_density(plain, text, probes) else text)


def wrong_terms(text: str, reference: str, probes: Probes) -> dict[Term, Verdict]:
    """Both programs are `separated`."""
    found = terms(text, reference)
    # A term with no distribution and no data in it may be a piece of a likelihood written by hand.
    priors = [s for term in found if not term.is_likelihood for s in term.yours]
    loose = [s for s in priors if not s.states_distribution]
    choices = (c for size in range(len(loose) + 1) for c in itertools.combinations(loose, size))
    for pieces in itertools.islice(choices, MOST_GROUPINGS):
        regrouped = [term.with_likelihood_pieces(pieces) for term in found]
        if all(is_right(t, text, reference, probes) for t in regrouped if t.is_likelihood):
            found = regrouped
            break
    return {
        term: _fault(term, text, reference, probes)
        for term in found
        if not is_right(term, text, reference, probes)
    }


def _at(where: Sequence[Statement], mistake: str | None, words: str) -> Verdict:
    """The lines of the statements go in place of "{}" in the words."""
    lines = sorted({statement.line for statement in where})
    place = f"{'lines' if len(lines) > 1 else 'line'} {listed([*map(str, lines)] or [''])}"
    line = where[0].line if where else None
    return replace(failed(words.format(place), mistake=mistake), line=line)


def _fault(term: Term, text: str, reference: str, probes: Probes) -> Verdict:
    if term.is_likelihood:
        if not term.yours:
            words = "The likelihood is missing: no statement gives the data a distribution."
            return failed(words, mistake="likelihood_missing")
        return _at(term.yours, "wrong_likelihood", "The likelihood, in {}, is not the task's.")
    name = term.parameters
    if not term.yours:
        stating = (s for s in stan.statements(text) if stan.DENSITY.search(s.text))
        if buried := [s for s in stating if term.about & {*stan.NAME.findall(_variates(s))}]:
            words = f"The prior on {name}, in {{}}, cannot be told apart from the terms around it."
            return _at(buried, None, words)
        words = f"There is no prior on {name}, so Stan uses a flat one."
        return failed(words, mistake="prior_missing")
    if not term.theirs:
        words = f"The task has no prior on {name}, and you give one in {{}}."
        return _at(term.yours, "extra_prior", words)
    return _prior_or_jacobian(term, text, reference, probes)


def _prior_or_jacobian(term: Term, text: str, reference: str, probes: Probes) -> Verdict:
    """Which of the two is wrong, where both programs have a prior."""
    name, lines = term.parameters, {statement.line for statement in term.yours}
    text, reference = (with_sums_apart(one, every_term=True) for one in (text, reference))
    term = next(one for one in terms(text, reference) if one.about & term.about)
    term = replace(term, yours=tuple(s for s in term.yours if s.line in lines) or term.yours)
    stated, adjusted = term.only(distributions=True), term.only(distributions=False)
    if stated.yours and is_right(stated, text, reference, probes):
        if not adjusted.yours:
            words = (
                f"The prior in {{}} is right, but it is on a function of {name}, and its Jacobian "
                "is missing."
            )
            return _at(stated.yours, "jacobian_missing", words)
        if not adjusted.theirs:
            words = f"The prior on {name} is right, and needs no Jacobian or other term ({{}})."
            return _at(adjusted.yours, "extra_jacobian", words)
        words = f"The prior on {name} is right, but its Jacobian, in {{}}, is not."
        return _at(adjusted.yours, "wrong_jacobian", words)
    words = f"The prior on {name}, in {{}}, is not the task's."
    is_same_family = _families(term.yours) == _families(term.theirs)
    if is_same_family and adjusted.yours and is_right(adjusted, text, reference, probes):
        return _at(stated.yours, "wrong_prior", f"{words} Its Jacobian is right.")
    is_bare = all(re.fullmatch(r"[\w\s\[\]]+", _variates(s)) for s in term.yours)
    if adjusted.theirs and is_bare and is_same_family:
        words += f" Yours is on {name} itself, and the task's is on a function of it."
    elif adjusted.theirs and is_same_family:
        words = f"The prior on {name} and its Jacobian, in {{}}, do not add up to the task's."
    return _at(term.yours, "wrong_prior", words)
