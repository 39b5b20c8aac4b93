"""What a claim says, stripped of names, sources and hints."""

from dataclasses import dataclass

from checker.kernel.terms import Term, ordered


@dataclass(frozen=True)
class Limit:
    """For all `parameters` there is a threshold on `variable` beyond which the claim holds for all other variables.

    `small` turns the direction round: the variable is positive and at most a positive threshold.
    `constant` is the K of an O: a real variable of the conclusion for which some positive value, chosen with the
    threshold, serves. The K of an o is an ordinary parameter, with the hypothesis K > 0.
    """

    variable: Term
    parameters: tuple[Term, ...] = ()
    small: bool = False
    constant: Term | None = None


@dataclass(frozen=True)
class Statement:
    """Wherever every hypothesis is defined and true, the conclusion is defined and true."""

    hypotheses: tuple[Term, ...]
    conclusion: Term
    limit: Limit | None = None

    @property
    def variables(self) -> list[Term]:
        named = [self.limit.variable, *self.limit.parameters] if self.limit else []
        return ordered(self.conclusion.free.union(named, *[hypothesis.free for hypothesis in self.hypotheses]))
