import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.kernel.terms import subterms
from checker.language import InputError, limits, read_claim, read_text
from checker.language.latex import latex
from checker.language.passages import KEYWORDS
from checker.language.printing import text


def conclusion(lines):
    return read_text("lemma t\nreal x\nlet a0 = x\nlet f0(t) = t + 1\n" + lines)[0].claims[0].statement.conclusion


def doubling(template, count):
    return "".join(template.format(i=i, k=i + 1) + "\n" for i in range(count))


@pytest.mark.parametrize("sign", ["+", "-", "*"])
def test_a_long_chain_is_flat(sign):
    term = conclusion("claim c: " + sign.join(["x"] * 10_000) + " > 0")
    assert len(term.args[0].args) == text(term).count("x") == 10_000


@pytest.mark.parametrize("wrap", ["exp({})", "floor({})", "1/({})", "2^({})", "max(1, {})"])
def test_the_deepest_term_allowed_is_read_and_printed(wrap):
    written = "x"
    for _ in range(limits.TERM_DEPTH - 1):
        written = wrap.format(written)
    term = conclusion(f"claim c: {written} > 0")
    assert conclusion(f"claim c: {text(term)}") is term
    assert latex(term).endswith("> 0")
    with pytest.raises(InputError, match="the limit"):
        conclusion(f"claim c: {wrap.format(written)} > 0")


def test_abbreviations_stay_shared():
    term = conclusion(doubling("let a{k} = a{i} + a{i}", 90) + "claim c: a90 > 0")
    assert len(list(subterms(term))) == 93
    assert len(text(term)) <= 1_000_000


@pytest.mark.parametrize(
    "lines",
    [
        "claim c: " + "(" * 5000 + "x" + ")" * 5000 + " > 0",
        "claim c: " + "-" * 5000 + "x > 0",
        "claim c: x" + "/x" * 5000 + " > 0",
        "claim c: x" + "^x" * 5000 + " > 0",
        "claim c: x > 0" + "".join(f" for all j{i} in 1..2" for i in range(1200)),
        "claim c: x > " + "1" * (limits.DIGITS + 1),
        doubling("let a{k} = a{i} + 1", 200),
        doubling("let f{k}(t) = f{i}(f{i}(t))", 40),
        doubling("let f{k}(t) = f{i}(t + 1) + f{i}(2*t)", 40),
        doubling("let a{k} = sum(j = 1..2, a{i}) + sum(j = 1..3, a{i})", 40),
        "#" * limits.FILE_BYTES,
    ],
    ids=lambda lines: lines[:24],
)
def test_input_past_a_limit_is_refused(lines, monkeypatch):
    monkeypatch.setattr(limits, "DISTINCT_TERMS", 10_000)
    with pytest.raises(InputError, match="the limit|at most"):
        conclusion(lines)


PIECES = [
    "x",
    "n",
    "v",
    "v[",
    "f(",
    "p[",
    "j",
    "k",
    "1",
    "2",
    "0",
    "0.5",
    "1e9",
    "e",
    "inf",
    "(",
    ")",
    "[",
    "]",
    ",",
    "..",
    "+",
    "-",
    "*",
    "/",
    "^",
    "!",
    "<",
    "<=",
    "=",
    "!=",
    "≡",
    "(mod",
    "and",
    "or",
    "not",
    "divides",
    "by",
    "in",
    "with",
    ":",
    "²",
    "⌊",
    "⌋",
    '"',
    "#",
    "exp(",
    "log(",
    "sum(",
    "sum(j=1..n,",
    "all(",
    "if(",
    "O(",
    "o(",
    "Omega(",
    "mean(",
    "large",
    "small",
    "depending",
    "on",
    "base",
    "a",
    "t.a",
    "std.a",
] + [" for all j in 1..n", "\n", " ", "\t"]
soup = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map(" ".join)
numbers = st.recursive(
    st.sampled_from(["x", "n", "0", "2", "e", "v[1]", "O(n)", "o(1)", "Omega(n)", "Theta(x)", "j"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["({}+{})", "{}-{}", "{}*{}", "{}/{}", "{}^{}", "-{}", "exp({})", "f({})", "sum(j=1..{},{})"]),
        inner,
        inner,
    ),
    max_leaves=8,
)
bodies = soup | st.builds("{} {} {}".format, numbers, st.sampled_from(["=", "<=", ">", ".."]), numbers)
heads = st.sampled_from(
    [*KEYWORDS, "claim b:", "claim b: x =", "grid n in", "using a with", "let u =", "choose x with"]
)


@given(st.lists(st.builds("{} {}".format, heads, bodies), max_size=3), bodies)
def test_any_text_gives_printable_claims_or_an_input_error(lines, formula):
    head = "lemma t\nreal x\nint n\nreal v[1..n]\nlet f(t) = t\nlet p[i] = i\nclaim a: x > n\n"
    found = []
    for body in ("\n".join(lines), f"claim b: {formula}\nfor large n"):
        try:
            found += [claim for lemma in read_text(head + body) for claim in lemma.claims]
        except InputError as error:
            assert error.problems and str(error).encode()
    with contextlib.suppress(InputError):
        found.append(read_claim(formula, large="n"))
    for claim in found:
        assert all(term.op != "landau" for term in subterms(claim.statement.conclusion))
        assert text(claim.statement.conclusion) and latex(claim.statement.conclusion)
