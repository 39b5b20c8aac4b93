"""What Python or sympy has already rounded or decided cannot be checked."""

from math import isfinite

from checker.run.errors import BadInput


def float_refused(value: float) -> BadInput:
    from fractions import Fraction

    exact = Fraction(f"{value:.15g}") if isfinite(value) else Fraction(1, 10)
    if isfinite(value) and float(simple := Fraction(value).limit_denominator(1000)) == value:
        exact = simple
    return BadInput(
        f"{value!r} is a float, which may not be the number you mean. Write sympy.Rational({exact.numerator}, "
        f'{exact.denominator}), or give the formula as text, where "{exact}" and "0.1" are exact.'
    )


def already_decided(value: bool) -> BadInput:
    return BadInput(
        f"The formula arrived as {value}: Python or sympy decided it first, and not rigorously. Give it as text, or "
        "build it with sympy.Le(a, b, evaluate=False). For an equation write sympy.Eq(a, b), not a == b."
    )
