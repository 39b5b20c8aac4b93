import json
from contextlib import suppress

import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from checker.kernel import terms
from checker.kernel.certificate import Certificate, Step
from checker.kernel.statement import Limit, Statement
from checker.kernel.terms import PI, apply, num, variable
from checker.run.encoding import MAX_DEPTH, Damaged, decode, encode, fingerprint

x, n, k, a = variable("x"), variable("n", "int"), variable("k", "int"), variable("a", "real[]")
entry = apply("at", a, k, 1, n)
series = apply("series", k, 0, x**k)
EVERY_OPERATOR = (
    *[apply(op, x) for op in sorted(terms.UNARY)],
    *[apply(op, x, n) for op in sorted(terms.BINARY | terms.RELATIONS | {"min", "max"})],
    *[apply(op, k, 1, n, entry) for op in ("sum", "prod")],
    apply("if", apply("and", apply("whole", x), apply("or", apply("not", x < PI))), -x * 2, x / 3 + mpq(-1, 7)),
    apply("converges", series),
    apply("deviation", k, 1, n, n, x, entry),
    apply("all", k, 1, n, entry > 0),
    apply("onward", k, 1, entry > 0),
    apply("exists", x, x > n),
    apply("lambda", k, x),
    variable("η'", "int[]"),
    num(10**5000),
)
CERTIFICATE = Certificate(
    "proved",
    ((x, num(mpq(1, 2))), (a, apply("list", 1, 2, 3))),
    Step("first", (x, "name", -3)),
    Step("second", EVERY_OPERATOR, (Step("leaf"), Step("leaf", (1,)), Step("leaf"))),
    (0, 2),
)


def test_a_certificate_with_every_operator_survives_json():
    assert {term.op for term in terms.subterms(*EVERY_OPERATOR)} >= terms.FUNCTIONS | terms.BINDERS | terms.FORMULAS
    assert decode(json.loads(json.dumps(encode(CERTIFICATE)))) == CERTIFICATE


def test_what_is_shared_is_written_once():
    term, step = x, Step("leaf")
    for _ in range(20):
        term, step = term + term, Step("both", (term,), (step, step))
    data = encode(Certificate("vacuous", proof=step))
    assert (len(data["terms"]), len(data["steps"])) == (20, 21)


@pytest.mark.parametrize(
    "row",
    [
        ["num", 1],
        ["num", "0.5"],
        ["num", "1/0"],
        ["num", "1e999999999999"],
        ["num", "٣"],
        ["real", 1],
        ["real", ""],
        ["real", "\ud800"],
        ["pi", 0],
        ["exp"],
        ["exp", 0, 0],
        ["exp", 2],
        ["exp", -1],
        ["exp", False],
        ["exp", 1],
        ["not", 0],
        ["min"],
        ["sum", 0, 0, 0, 0],
        ["at", 0, 0, 0, 0],
        ["__import__", 0],
        [],
        "exp",
    ],
)
def test_a_malformed_term_is_refused(row):
    data = encode(Certificate("refuted")) | {"terms": [["num", "1"], ["<", 0, 0]]}
    assert decode(data) == Certificate("refuted")
    with pytest.raises(Damaged):
        decode(data | {"terms": [*data["terms"], row]})


@pytest.mark.parametrize(
    "fields",
    [
        {"verdict": "checked"},
        {"hypotheses": [-1]},
        {"hypotheses": "01"},
        {"proof": 0},
        {"terms": [["num", "1"]], "point": [[0, 0]]},
        {"steps": [["loop", [], [0]]]},
        {"steps": [["float", [0.5], []]]},
        {"steps": [["leaf", [], []], *[["both", [], [row, row]] for row in range(100)]]},
        {"steps": [["leaf", [], []], *[["next", [], [row]] for row in range(MAX_DEPTH)]]},
        {"terms": [["pi"], *[["exp", row] for row in range(MAX_DEPTH + 1)]]},
    ],
)
def test_a_malformed_or_explosive_certificate_is_refused(fields):
    with pytest.raises(Damaged):
        decode(encode(Certificate("refuted")) | fields)


junk = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 60) | st.floats() | st.sampled_from(["num", "real", "at", "1/2", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("term"), inner),
    max_leaves=4,
)


@given(st.data())
def test_any_damage_gives_a_well_formed_certificate_or_a_refusal(data):
    document = holder = encode(CERTIFICATE)
    key = data.draw(st.sampled_from(list(holder)))
    while isinstance(holder[key], list) and holder[key] and data.draw(st.integers(0, 3)):
        holder, key = holder[key], data.draw(st.integers(0, len(holder[key]) - 1))
    holder[key] = data.draw(junk)
    with suppress(Damaged):
        certificate = decode(document)
        assert decode(encode(certificate)) == certificate


def test_statements_that_differ_have_different_fingerprints():
    statements = [
        Statement((), x > 0),
        Statement((), x >= 0),
        Statement((), variable("x", "int") > 0),
        Statement((x > 0,), x > 0),
        Statement((), x > 0, Limit(x)),
        Statement((), x > 0, Limit(x, small=True)),
        Statement((), x > 0, Limit(x, (n,))),
        Statement((), x > 0, Limit(x, constant=n)),
    ]
    assert len(set(map(fingerprint, statements))) == len(statements)
