"""A statement in SMT-LIB, and what Z3 and cvc5 make of it. The script is satisfiable where the statement is false.

Definedness is spelt out, since a solver gives 1/0 a value. Each solver gets every operation that it has. One that it
lacks is an unknown function with its textbook properties at the terms in use; then `unsat` still proves the statement,
and `sat` refutes it only if it is false at the model's point.
"""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from gmpy2 import mpq

from checker.grid.judge import refutes
from checker.kernel.evaluate import Undecided, Undefined, enclose
from checker.kernel.terms import PI, RELATIONS, Term, apply, instance, num, ordered

MOST_UNROLLED = 64
_DIRECT = {"add": "+", "mul": "*", "neg": "-", "div": "/", "if": "ite", "!=": "distinct", "whole": "is_int"}
_DIRECT |= {op: op for op in [*RELATIONS - {"!="}, "and", "or", "not"]}
_NATIVE = {"z3": set(), "cvc5": {"exp", "sin", "cos", "atan", "pi"}}
_FACTORIAL = "(define-fun-rec factorial_ ((n Int)) Int (ite (<= n 0) 1 (* n (factorial_ (- n 1)))))"
_GCD = "(define-fun-rec gcd_ ((a Int) (b Int)) Int (ite (= b 0) (abs a) (gcd_ b (mod a b))))"
# What is true of each function r = f(x).
_PROPERTIES = {
    "exp": "(and (> {r} 0.0) (>= {r} (+ 1.0 {x})) (= (= {x} 0.0) (= {r} 1.0)) (<= (* {r} (- 1.0 {x})) 1.0))",
    "ln": "(=> (> {x} 0.0) (and (<= {r} (- {x} 1.0)) (>= (* {x} {r}) (- {x} 1.0))))",
    "sin": "(and (<= (- 1.0) {r} 1.0) (<= (* {r} {r}) (* {x} {x})))",
    "cos": "(and (<= (- 1.0) {r} 1.0) (>= (* 2.0 {r}) (- 2.0 (* {x} {x}))))",
    "atan": "(and (< (- 1.5708) {r} 1.5708) (<= (* {r} {r}) (* {x} {r})))",
}


class Untranslatable(Exception):
    """SMT-LIB cannot say this."""


def _number(value):
    size = f"{abs(value.numerator)}.0"
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _call(function, *args):
    return f"({function} {' '.join(args)})" if args else function


def _all(*formulas):
    kept = [formula for formula in dict.fromkeys(formulas) if formula != "true"]
    return _call("and", *kept) if kept[1:] else kept[0] if kept else "true"


def _constant(term):
    with suppress(Undefined, Undecided):
        if not term.free and isinstance(value := enclose(term, {}, 64), mpq):
            return value
    return None


def _is_integer(term):
    if term.op in ("add", "mul", "neg", "abs", "min", "max"):
        return all(map(_is_integer, term.args))
    whole = ("int", "floor", "ceil", "factorial", "mod", "gcd")
    return term.op in whole or (term.op == "num" and term.value.denominator == 1)


class Script:
    def __init__(self, statement, solver):
        self.solver, self.is_exact = solver, True
        self.head, self.facts, self.helpers = {}, [], {}
        self.names, self.bound, self.values, self.uses = {}, [], {}, {}
        limit, self.scalars = statement.limit, [x for x in statement.variables if x.op in ("real", "int")]
        body = [*map(self.holds, statement.hypotheses), _call("not", self.holds(statement.conclusion))]
        sorts = {self.name(x): x.op.title() for x in self.scalars} | self.helpers
        if limit is not None:  # for some parameters, beyond every threshold and for every constant, it fails somewhere
            n, outer = self.value(limit.variable), [self.name(x) for x in limit.parameters]
            every = ["bound"] + ([] if limit.constant is None else [self.name(limit.constant)])
            beyond = f"(and (< 0.0 {n}) (<= {n} bound))" if limit.small else f"(>= {n} bound)"
            inner = " ".join(f"({name} {sort})" for name, sort in sorts.items() if name not in outer + every)
            fails = f"(exists ({inner}) {_all(beyond, *self.facts, *body)})"
            positive = _all(*[f"(> {name} 0.0)" for name in every])
            self.facts, body = [], [f"(forall ({' '.join(f'({x} Real)' for x in every)}) (=> {positive} {fails}))"]
            sorts = {name: sorts[name] for name in outer}
        declared = [f"(declare-const {name} {sort})" for name, sort in sorts.items()]
        asserted = [f"(assert {formula})" for formula in self.facts + body]
        self.text = "\n".join([*self.head, *declared, *asserted])

    def name(self, variable):
        return self.names.setdefault(variable, f"v{len(self.names)}")

    def holds(self, formula):
        return _all(self.defined(formula), self.value(formula))

    def value(self, term):
        key = term, tuple(self.bound)
        if key not in self.values:
            exact = _constant(term) if term.op not in RELATIONS | {"and", "or", "not", "whole", "all"} else None
            self.values[key] = self._value(term) if exact is None else _number(exact)
            if len(self.values[key]) > 1_000_000:
                raise Untranslatable("a term is too long")
        return self.values[key]

    def _value(self, term):
        match term.op, *term.args:
            case ("real",):
                return self.name(term)
            case ("int",):
                return f"(to_real {self.name(term)})"
            case ("pi",):
                return "real.pi" if "pi" in _NATIVE[self.solver] else self.pi()
            case "whole", x if _is_integer(x):
                return "true"
            case op, *args if op in _DIRECT and args:
                parts = list(map(self.value, args))
                return parts[0] if op in ("add", "mul") and not parts[1:] else _call(_DIRECT[op], *parts)
            case "abs", x:
                return self.value(apply("if", x >= 0, x, -x))
            case (("min" | "max") as op, x, *rest):
                y = apply(op, *rest) if rest[1:] else rest[0]
                return self.value(apply("if", x <= y if op == "min" else x >= y, x, y))
            case "floor", x:
                return f"(to_real {self.integer(x)})"
            case "ceil", x:
                return self.value(-apply("floor", -x))
            case "sqrt", x:
                return self.power(x, num(mpq(1, 2)))
            case "pow", x, y:
                return self.power(x, y)
            case "log", x, base:
                return self.value(apply("ln", x) / apply("ln", base))
            case "tan", x:
                return self.value(apply("sin", x) / apply("cos", x))
            case (("sinh" | "cosh") as op, x):
                return self.value((apply("exp", x) + (1 if op == "cosh" else -1) * apply("exp", -x)) / 2)
            case "tanh", x:
                return self.value(1 - 2 / (apply("exp", 2 * x) + 1))
            case op, x if op in _PROPERTIES:
                return self.transcendental(op, x, term)
            case "mod", a, b:
                return f"(to_real (mod {self.integer(a)} {self.integer(b)}))"
            case (("factorial" | "gcd") as op, *args):
                self.head[_FACTORIAL if op == "factorial" else _GCD] = None
                return f"(to_real {_call(op + '_', *map(self.integer, args))})"
            case "binomial", n, k:
                ways = apply("factorial", n) / (apply("factorial", k) * apply("factorial", n - k))
                return self.value(apply("if", k <= n, ways, 0))
            case "at", sequence, index, _, _:
                self.head[f"(declare-fun {self.name(sequence)} (Int) {sequence.op[:-2].title()})"] = None
                entry = f"({self.name(sequence)} {self.integer(index)})"
                return f"(to_real {entry})" if sequence.op == "int[]" else entry
            case (("sum" | "prod"), *_):
                return self.accumulated(term)
            case "all", *_:
                return self.throughout(term, self.value)
        raise Untranslatable(term.op)

    def integer(self, term):
        if term.op == "int":
            return self.name(term)
        if term.op in ("add", "mul", "neg") and _is_integer(term):
            return _call(_DIRECT[term.op], *map(self.integer, term.args))
        return (
            str(term.value)
            if term.op == "num" and _is_integer(term) and term.value >= 0
            else f"(to_int {self.value(term)})"
        )

    def helper(self, term):
        """A new variable for a term's value; None where that varies with the index of a sum."""
        if term.free & set(self.bound):
            return None
        self.helpers[name := self.names.setdefault(term, f"h{len(self.names)}")] = "Real"
        return name

    def pi(self):
        self.is_exact = False
        self.facts.append(f"(< 3.14159265358979 {self.helper(PI)} 3.14159265358980)")
        return self.helper(PI)

    def power(self, x, y):
        base, k = self.value(x), _constant(y)
        if k is not None and k < 0:
            return f"(/ 1.0 {self.power(x, num(-k))})"
        if k is not None and max(k.numerator, k.denominator) <= MOST_UNROLLED:
            root = base if k.denominator == 1 else self.helper(x ** (1 / mpq(k.denominator)))
            if root is not None:
                if k.denominator > 1:
                    raised = _call("*", *[root] * k.denominator)
                    self.facts.append(f"(=> (>= {base} 0.0) (and (>= {root} 0.0) (= {raised} {base})))")
                return _call("*", "1.0", *[root] * k.numerator) if k else "1.0"
        if self.solver == "z3":
            return f"(ite (= {self.value(y)} 0.0) 1.0 (^ {base} {self.value(y)}))"
        size = apply("exp", y * apply("ln", apply("abs", x)))
        signed = apply("if", apply("or", x > 0, apply("whole", y / 2)), size, -size)
        if (fixed := _constant(x)) is not None and fixed > 0:
            return self.value(apply("exp", y * apply("ln", x)))
        return self.value(apply("if", apply("=", x, 0), apply("if", apply("=", y, 0), 1, 0), signed))

    def transcendental(self, op, x, term):
        argument = self.value(x)
        if op in _NATIVE[self.solver]:
            return _call("arctan" if op == "atan" else op, argument)
        if (result := self.helper(term)) is None:
            self.head[f"(declare-fun {op}_ (Real) Real)"], self.is_exact = None, False
            return _call(op + "_", argument)
        self.facts.append(_PROPERTIES[op].format(r=result, x=argument))
        if self.solver == "cvc5":
            self.facts.append(f"(=> (> {argument} 0.0) (= (exp {result}) {argument}))")
            return result
        self.is_exact = False
        if not term.free:
            with suppress(Undefined, Undecided, AttributeError):
                near = enclose(term, {}, 64)
                self.facts.append(f"(<= {_number(mpq(near.lo))} {result} {_number(mpq(near.hi))})")
        self.uses.setdefault(op, {})[argument] = result
        for (a, r), (b, s) in combinations(self.uses[op].items(), 2):
            if result in (r, s):
                rises = f"(=> (and (> {a} 0.0) (> {b} 0.0)) (= (< {a} {b}) (< {r} {s})))"
                rises = rises if op == "ln" else f"(= (< {a} {b}) (< {r} {s}))" if op in ("exp", "atan") else "true"
                self.facts.append(_all(f"(=> (= {a} {b}) (= {r} {s}))", rises))
        return result

    def entries(self, binder):
        first, last = _constant(apply("ceil", binder.args[1])), _constant(apply("floor", binder.args[2]))
        if first is None or last is None or last - first >= MOST_UNROLLED:
            return None
        return [instance(binder, num(k)) for k in range(int(first), int(last) + 1)]

    def inside(self, binder, translate):
        self.bound.append(binder.args[0])
        body = translate(binder.args[-1])
        self.bound.pop()
        return body

    def accumulated(self, term):
        sign, empty = ("+", "0.0") if term.op == "sum" else ("*", "1.0")
        if (entries := self.entries(term)) is not None:
            return _call(sign, empty, empty, *map(self.value, entries))
        index, first, last, body = term.args
        entry, k = self.inside(term, self.value), self.name(index)
        sorts = {self.name(x): x.op.title() for x in ordered(body.free - {index}) if x.op in ("real", "int")}
        sorts |= {name: "Real" for name in self.helpers if re.search(rf"\b{name}\b", entry)}
        function, others = f"s{len(self.head)}", " ".join(sorts)
        self.head[
            f"(define-fun-rec {function} ((low Int) ({k} Int) {' '.join(f'({x} {s})' for x, s in sorts.items())}) Real"
            f" (ite (< {k} low) {empty} ({sign} {entry} ({function} low (- {k} 1) {others}))))"
        ] = None
        start = self.integer(first if _is_integer(first) else apply("ceil", first))
        return f"({function} {start} {self.integer(last)} {others})"

    def throughout(self, binder, translate):
        if (entries := self.entries(binder)) is not None:
            return _all(*map(translate, entries))
        index, first, last = binder.args[:3]
        body, within = self.inside(binder, translate), _all(self.value(first <= index), self.value(index <= last))
        return body if body == "true" else f"(forall (({self.name(index)} Int)) (=> {within} {body}))"

    def defined(self, term):
        op, args = term.op, term.args
        if op in ("and", "or") and args:
            rest = self.defined(Term(op, args[1:]))
            stops = self.value(args[0] if op == "or" else apply("not", args[0]))
            return _all(self.defined(args[0]), rest if rest == "true" else f"(or {stops} {rest})")
        if op == "if":
            return _all(self.defined(args[0]), _call("ite", self.value(args[0]), *map(self.defined, args[1:])))
        if op in ("sum", "prod", "all"):
            return _all(*map(self.defined, args[1:3]), self.throughout(term, self.defined))
        return _all(*map(self.defined, args), *map(self.value, _conditions(term)))


def _conditions(term):
    def whole(*terms):
        return [apply("whole", x) for x in terms]

    match term.op, *term.args:
        case "div", _, y:
            return [apply("!=", y, 0)]
        case "ln", x:
            return [x > 0]
        case "log", x, base:
            return [x > 0, base > 0, apply("!=", base, 1)]
        case "sqrt", x:
            return [x >= 0]
        case "tan", x:
            return [apply("!=", apply("cos", x), 0)]
        case "pow", x, y if (k := _constant(y)) is not None:
            return ([] if k.denominator == 1 else [x >= 0]) + ([] if k >= 0 else [apply("!=", x, 0)])
        case "pow", x, y:
            return [apply("or", x >= 0, *whole(y)), apply("or", apply("!=", x, 0), y >= 0)]
        case (("factorial" | "binomial"), *args):
            return [*whole(*args), *[x >= 0 for x in args]]
        case (("mod" | "gcd") as op, a, b):
            return whole(a, b) + [b > 0] * (op == "mod")
        case "at", _, index, first, last:
            return [*whole(index), first <= index, index <= last]
    return []


def _ask_z3(text, seconds):
    import z3

    solver = z3.Solver(ctx=z3.Context())
    solver.set(timeout=int(1000 * seconds))
    solver.from_string(text)
    answer = str(solver.check())
    model = solver.model() if answer == "sat" else []
    return answer, {name.name(): str(model[name]) for name in model if not name.arity()}


def _ask_cvc5(text, seconds):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in [("tlimit-per", str(int(1000 * seconds))), ("produce-models", "true")]:
        solver.setOption(option, value)
    if "define-fun-rec" in text:
        solver.setOption("fmf-fun", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL)\n{text}", "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    try:
        result = solver.checkSat()
    except RuntimeError:  # it declines some mixtures of theories
        return "unknown", {}
    model = {}
    for name in parser.getSymbolManager().getDeclaredTerms() if result.isSat() else ():
        value = solver.getValue(name)
        if value.isRealValue() or value.isIntegerValue():
            model[str(name)] = str(value.getRealValue())
    return "sat" if result.isSat() else "unsat" if result.isUnsat() else "unknown", model


def solve(statement, solver, seconds):
    """`true` (which includes vacuous), `false` or `unknown`."""
    try:
        script = Script(statement, solver)
    except Untranslatable:
        return "unknown"
    answer, model = {"z3": _ask_z3, "cvc5": _ask_cvc5}[solver](script.text, seconds)
    if answer != "sat" or script.is_exact:
        return {"sat": "false", "unsat": "true"}.get(answer, "unknown")
    with suppress(ValueError):
        point = {x: num(mpq(Fraction(model.get(script.name(x), "0").rstrip("?")))) for x in script.scalars}
        if statement.limit is None and len(point) == len(statement.variables) and refutes(statement, point):
            return "false"
    return "unknown"
