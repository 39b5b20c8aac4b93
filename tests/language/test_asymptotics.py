import pytest

from checker.kernel.statement import Limit
from checker.kernel.terms import variable
from checker.language import InputError, read_text

HEAD = "lemma t\nreal F, A, B, G, H, c, n\n"
K, n, c = map(variable, "Knc")


def claim(text, limit="for large n", head=HEAD):
    return read_text(f"{head}claim a: {text}\n{limit}")[0].claims[0]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("F = O(G)", "abs(F) <= K*abs(G)"),
        ("F = o(G)", "abs(F) <= K*abs(G)"),
        ("F = Omega(G)", "abs(G) <= K*abs(F)"),
        ("F = ω(G)", "abs(G) <= K*abs(F)"),
        ("F = Θ(G)", "abs(F) <= K*abs(G) and abs(G) <= K*abs(F)"),
        ("F = A + B*O(G)", "abs(F - A) <= K*abs(B*G)"),
        ("F = A*(1 + o(1))", "abs(F - A) <= K*abs(A)"),
        ("F = A - O(G) + c + O(H)/B", "abs(F - (A + c)) <= K*(abs(G) + abs(H/B))"),
        ("F = O(G) - O(G)", "abs(F) <= K*(abs(G) + abs(G))"),
        ("F <= A + O(G)", "F - A <= K*abs(G)"),
        ("F > A - O(G)", "A - F < K*abs(G)"),
        ("F >= -O(G)", "-F <= K*abs(G)"),
        ("F = A*n^(c + o(1))", "abs(log(F/A, n) - c) <= K*abs(1)"),
        ("F = exp(O(1))", "abs(ln(F)) <= K*abs(1)"),
        ("F = A/(1 + o(1))", "abs(A/F - 1) <= K*abs(1)"),
        ("F = 1 - Omega(G)", "abs(G) <= K*-(F - 1)"),
        ("F >= Omega(G)", "F >= abs(G)/K"),
        ("F <= 2^O(n)", "F <= 2^(K*abs(n))"),
        ("F <= (1/2)^Omega(n)", "F <= (1/2)^(abs(n)/K)"),
        ("F <= exp(-c*Omega(n))", "c >= 0 and F <= exp(-c*(abs(n)/K))"),
        ("F >= A*n^(c - o(1))", "A >= 0 and F >= A*n^(c - K*abs(1))"),
        ("F >= -A*2^O(n)", "A >= 0 and F >= -A*2^(K*abs(n))"),
        ("F >= 1/n^O(1)", "F >= 1/n^(K*abs(1))"),
        ("F <= n^O(1)*2^O(c)", "F <= n^(K*abs(1))*2^(K*abs(c))"),
        ("F <= B^(c + O(G))", "F <= B^c*exp((K*abs(G))*abs(ln(B)))"),
    ],
)
def test_symbols_unfold_to_their_definitions(text, meaning):
    assert claim(text).statement.conclusion is claim(meaning, head=HEAD + "real K\n").statement.conclusion


def test_a_small_base_turns_the_exponent_round():
    meaning = claim("F <= n^(c - K*abs(1))", head=HEAD + "real K\n").statement.conclusion
    found = claim("F <= n^(c + o(1))", "for small n").statement
    assert (found.conclusion, found.limit.small) == (meaning, True)


@pytest.mark.parametrize("symbol", ["O", "Omega", "Theta"])
def test_some_constant_serves_a_large_symbol(symbol):
    found = claim(f"F = {symbol}(n)", "for large n depending on c")
    assert (found.statement.limit, found.statement.hypotheses, found.landau) == (Limit(n, (c,), constant=K), (), K)


@pytest.mark.parametrize("symbol", ["o", "omega"])
def test_every_constant_must_serve_a_small_symbol(symbol):
    found = claim(f"F = {symbol}(n)", "for large n depending on c")
    assert (found.statement.limit, found.statement.hypotheses) == (Limit(n, (c, K)), (K > 0,))
    assert (found.hypothesis_texts, found.landau) == (("K > 0",), K)


def test_the_constant_is_none_of_the_authors_names():
    assert claim("F = O(K)", head=HEAD + "int K\nlet K' = 2\n").landau is variable("K''")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("O(G) = F", "on the right"),
        ("F <= A = O(G)", "its own claim"),
        ("not F = O(G)", "one equation"),
        ("F != O(G)", "one equation"),
        ("F = O(G) + o(H)", "cannot share"),
        ("F = O(n^(1 + o(1)))", "nested"),
        ("F = (1 + o(1))^n", "base of a power"),
        ("F <= sum(j = 1..n, O(j))", "inside `sum`"),
        ("F = O(G)*O(H)", "added"),
        ("F <= O(G)*O(H)", "Only powers"),
        ("F <= 1/(1 + o(1))", "Only powers"),
        ("F >= O(G)", "Write Omega"),
        ("F <= 2^(-O(n))", "Write Omega"),
        ("F <= Omega(G)", "says nothing"),
        ("F <= B^Omega(n)", "whether the base"),
        ("F > 0\ngiven F = O(G)", "claim itself"),
    ],
)
def test_a_meaning_is_never_guessed(text, advice):
    with pytest.raises(InputError, match=advice):
        claim(text)


def test_a_symbol_needs_a_limit():
    with pytest.raises(InputError, match="for large n"):
        claim("F = O(G)", "")
