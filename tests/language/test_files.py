import pytest
from gmpy2 import mpq

from checker.kernel.statement import Limit
from checker.kernel.terms import apply, num, variable
from checker.language import InputError, Reader, files, read_file, read_text
from checker.language.claims import Axis, Place, Progression

x, y, n, j = variable("x"), variable("y"), variable("n", "int"), variable("j", "int")

SAMPLE = """\
lemma first "Case #1 (open"  # a comment
  real x
  int n
  assume 0 < x <= 1, n >= 1
  let h = x/2
  inferred the range of x
  claim grid: h
      # between the lines
      <= max(x,
             1)
    step 1.3/2 (a
    given n >= 2 or x = 1
    grid x in 1/4, 0.5..1 by 1/4
    inferred n is at least 2
    expect checked
  source thm:one
  prose thm:one 1.4: a definition
  real y
  assume y > 0
  let late = y + 1
  claim 2nd: 1/n <= y
    for large n depending on y
"""


def claims(text):
    return {claim.id: claim for lemma in read_text(text) for claim in lemma.claims}


def problems(text):
    with pytest.raises(InputError) as caught:
        read_text(text)
    return caught.value.problems


def test_every_statement_reaches_its_claim():
    (lemma,) = read_text(SAMPLE, "f.claims")
    one, two = lemma.claims
    assert (lemma.title, lemma.source) == ("Case #1 (open", "thm:one")
    assert [prose[:3] for prose in lemma.prose] == [("thm:one 1.4", "a definition", "thm:one")]
    assert (one.id, one.place, one.text) == ("first.grid", Place("f.claims", 7, 3), "h <= max(x, 1)")
    assert one.statement.conclusion is (x / 2 <= apply("max", x, 1))
    assert one.hypothesis_texts == ("0 < x <= 1", "n >= 1", "n >= 2 or x = 1")
    assert (one.step, one.source, one.expect, one.lets) == ("1.3/2 (a", "thm:one", "checked", (("h", x / 2),))
    assert one.grid == (Axis(x, (num(1) / 4, Progression(mpq(1, 2), mpq(1), mpq(1, 4)))),)
    assert (one.inferred, two.inferred) == (("the range of x", "n is at least 2"), ("the range of x",))
    assert two.hypothesis_texts == ("0 < x <= 1", "n >= 1", "y > 0")
    assert (two.statement.limit, two.expect) == (Limit(n, (y,)), "proved")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", "\r"),
        SAMPLE.replace(" ", "\t"),
        SAMPLE.replace(" ", "\u00a0"),
        SAMPLE.replace('"Case #1 (open"', "“Case #1 (open”"),
        SAMPLE.rstrip(),
    ],
)
def test_how_a_file_was_saved_changes_nothing(saved, tmp_path):
    path = tmp_path / "f.claims"
    path.write_bytes(saved.encode())
    assert read_file(path) == read_text(SAMPLE, str(path))


@pytest.mark.parametrize(
    ("encoding", "text"), [("utf-16", SAMPLE), ("utf-16-le", SAMPLE), ("cp1252", "# é\n" + SAMPLE)]
)
def test_another_encoding_is_named_as_the_cause(encoding, text, tmp_path):
    path = tmp_path / "f.claims"
    path.write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match="UTF-8"):
        read_file(path)


def test_a_missing_file_or_a_folder_is_an_input_error(tmp_path):
    for path in (tmp_path, tmp_path / "none.claims"):
        with pytest.raises(InputError, match="cannot be read"):
            read_file(path)


def test_an_error_shows_place_line_and_near_miss():
    (problem,) = problems("lemma t\nreal eps\nclaim c: eps\n\n\t<= 2*esp")
    assert str(problem) == "<text>:5:7: error: esp is not declared. Did you mean eps?\n     <= 2*esp\n          ^"


def test_all_errors_come_at_once_and_none_is_an_echo():
    text = (
        "lemma t\nreal x\nlet u = 1/2x\nclaim a: (u > 0\nclaim b: u > 0\n"
        "claim c: p > q\nexpct proved\nclaim d: x > 0\nusing b"
    )
    assert [(p.place.line, p.place.column) for p in problems(text)] == [(3, 11), (4, 10), (6, 10), (6, 14), (7, 1)]


def test_control_characters_never_reach_the_terminal():
    assert "\x1b" not in str(problems("lemma t\nclaim c: 1 > \x1b[2J")[0])


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("", "no claims"),
        ("prose 1: why", "no claims"),
        ("real x", "already a variable"),
        ("real e", "is a constant"),
        ("int floor", "is a function"),
        ("let x = 1", "already a variable"),
        ("let f(x) = x", "already a variable"),
        ("let u = u", "u is not declared"),
        ("real w[1..n, 1..n]", "one range"),
        ("real w > 0", "assume"),
        ("given x > 0", "write `assume`"),
        ("log base 3", "log base 2"),
        ("log base 2\nlog base e", "another base"),
        ("claim a x > 0", "claim NAME: FORMULA"),
        ("claim a: x > 0\nclaim a: x > 1", "already has a claim"),
        ("claim a: x > 0\nlemma t", "already a lemma"),
        ("claim a: x > 0\nlemma u\nclaim a: x > 0", "x is not declared"),
        ("claim a: x > 0\nstep 1\n<= 2", "starts no statement"),
        ("claim a: x > 0\nexpect prove", "Did you mean proved?"),
        ("claim a: x > 0\nexpect proved\nexpect refuted", "already expects"),
        ("claim a: x > n\nfor large n depending on n", "itself"),
        ("claim a: x > n\nfor large n\nfor small x", "takes one"),
        ("claim a: x > n\nfor small n", "is an integer"),
        ("let u = 2*n\nclaim a: x > u\nfor large u", "abbreviation"),
        ("claim a: x > 0\ngrid n in 1..3", "neither this claim"),
        ("claim a: x > 0\ngrid x in 1\ngrid x in 2", "already has a grid"),
        ("claim a: x > n\ngrid n in 1/2", "is an integer"),
        ("claim a: x > n\ngrid x in n", "must be a constant"),
        ("claim a: x > n\ngrid x in 3..1", "empty"),
        ("claim a: x > n\ngrid x in 1..3 by 0", "positive"),
        ("claim a: x > n\ngrid x in 1..9^9^9^9", "rational numbers"),
        ("claim a: x > 0\nusing a", "itself"),
        ("claim a: x > 0\nusing t.a", "itself"),
        ("claim a: x > 0\nusing b\nclaim b: x > 0", "comes later"),
        ("claim a: x > 0\nusing u.b\nlemma u\nclaim b: 1 > 0", "earlier lemmas"),
        ("claim a: x > 0\nexpect checked\nclaim b: x > 0\nusing a", "expects checked"),
        ("claim a: x > 0\nclaim b: x > 0\nusing a with n = 1", "not a variable of t.a"),
        ("claim a: x > 0\nclaim b: x > 0\nusing a with x = 1, x = 2", "two values"),
        ("assume x > 0\nchoose x with x > 1", "already constrains"),
        ("choose x with n > 1", "does not mention"),
        ("choose x with x > n\ngiven n > 1", "takes no `given`"),
        ("choose x with x > n\nfor large n", "takes no `for large`"),
        ("lemma u extends v\nclaim a: x > 0", "no lemma named v"),
    ],
)
def test_a_faulty_statement_gets_one_clear_error(lines, advice):
    (problem,) = problems("lemma t\nreal x\nint n\n" + lines)
    assert advice in problem.message


def test_the_base_of_log_holds_in_its_lemma_alone():
    text = "lemma t\nclaim a: log(3) > 1\nlog base 2\nlemma u\nlog base e\nclaim a: log(3) > 1\n"
    assert claims(text)["t.a"].statement.conclusion is (apply("log", 3, 2) > 1)
    assert claims(text)["u.a"].statement.conclusion is (apply("ln", 3) > 1)
    assert "no base" in problems(text + "lemma w\nclaim a: log(3) > 1")[0].message


def test_hints_name_a_claim_and_its_instance():
    found = claims(
        "lemma t\nreal x, v[1..3]\nfact a: v[1] > x\n"
        "lemma u\nreal y\nclaim b: y > 0\nusing t.a with x = 2y, v[j] = j + y\ncases y < 1, y < 2"
    )
    (citation,) = found["u.b"].citations
    assert citation.claim is found["t.a"] and citation.claim.is_fact
    assert citation.instance == ((x, 2 * y), (variable("v", "real[]"), apply("lambda", j, j + y)))
    assert found["u.b"].cases == (y < 1, y < 2)


def test_a_choice_is_a_claim_and_then_a_hypothesis():
    found = claims(
        "lemma t\nreal x, y\nassume x > 0\nclaim before: x > 0\nchoose y with y < x\nstep 1\nclaim a: y < 1\n"
        "lemma u extends t\nclaim b: y < 2"
    )
    assert found["t.y"].statement.conclusion is apply("exists", y, y < x)
    assert (found["t.y"].statement.hypotheses, found["t.y"].after, found["t.before"].after) == ((x > 0,), (), ())
    for later in (found["t.a"], found["u.b"]):
        assert (later.statement.hypotheses, later.after) == ((x > 0, y < x), ("t.y",))


def test_an_extension_leaves_its_parent_alone():
    found = claims(
        'lemma t\nreal x\nassume x > 0\nlet h = x/2\nlemma u "U" extends t\nreal y\nassume y > h\nclaim a: y > 0\n'
        "lemma w extends t\nint y\nclaim a: y > 0"
    )
    assert found["u.a"].statement.hypotheses == (x > 0, y > x / 2)
    assert found["w.a"].statement.hypotheses == (x > 0,)


def test_included_lemmas_are_cited_and_extended_but_not_returned(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "base.claims").write_text("lemma base\nreal x\nclaim a: x^2 >= 0")
    (tmp_path / "sub/mid.claims").write_text('include "../base.claims"\nlemma mid extends base')
    (tmp_path / "top.claims").write_text(
        'include "base.claims"\ninclude "sub/mid.claims"\nlemma top extends mid\nclaim b: x^2 > -1\nusing base.a'
    )
    (lemma,) = read_file(tmp_path / "top.claims")
    assert lemma.claims[0].citations[0].claim == read_file(tmp_path / "base.claims")[0].claims[0]


@pytest.mark.parametrize(
    ("target", "advice"),
    [("b.claims", "circle"), ("none.claims", "no file"), ("/b.claims", "relative"), ("b", ".claims")],
)
def test_a_bad_include_is_refused(target, advice, tmp_path):
    (tmp_path / "a.claims").write_text(f'include "{target}"\nlemma a\nclaim c: 1 > 0')
    (tmp_path / "b.claims").write_text('include "a.claims"\nlemma b\nclaim c: 1 > 0')
    with pytest.raises(InputError, match=advice):
        read_file(tmp_path / "a.claims")


def test_the_standard_library_is_read_only_where_it_is_cited(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LIBRARY", tmp_path)
    (tmp_path / "a.claims").write_text("lemma p\nclaim one: 1 > 0\nlemma q\nclaim two: 2 > 0\nusing std.one")
    (tmp_path / "b.claims").write_text("lemma r\nclaim three: 3 > 0\nusing std.two")
    (tmp_path / "broken.claims").write_text("lemma s\nclaim four: (")
    three = claims("lemma t\nclaim c: 4 > 0\nusing std.three")["t.c"].citations[0].claim
    assert three.citations[0].claim == read_file(tmp_path / "a.claims")[1].claims[0]
    assert "Did you mean three?" in problems("lemma t\nclaim c: 4 > 0\nusing std.thre")[0].message


def test_a_file_that_several_include_is_parsed_once_and_means_the_same(folder):
    (folder / "sub").mkdir()
    (folder / "base.claims").write_text("lemma base\nreal x\nassume x > 1\nclaim c: x > 0")
    (folder / "a.claims").write_text('include "base.claims"\nlemma a extends base\nclaim c: x > -1\nusing base.c')
    diamond = 'include "../base.claims"\ninclude "../a.claims"\nlemma b extends a\nclaim c: x > -2\nusing a.c'
    (folder / "sub/b.claims").write_text(diamond)
    (folder / "c.claims").write_text(diamond.replace("../base", "sub/../base").replace("../a", "a"))
    names, reader = ["a.claims", "base.claims", "sub/b.claims", "c.claims"], Reader()
    together = [reader.read(name) for name in names]
    assert together[0][0].claims[0].citations[0].claim is together[1][0].claims[0]
    assert [repr(lemmas) for lemmas in together] == [repr(read_file(name)) for name in names]
