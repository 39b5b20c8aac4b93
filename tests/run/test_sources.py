from pathlib import Path

import pytest

from checker.language import InputError, read_text
from checker.run.errors import BadInput
from checker.run.sources import find_files, read, select

LEMMAS = read_text("""
lemma tail
  source thm:main
  claim upper: 1 < 2
  claim lower: 1 < 2
lemma mean
  claim upper: 1 < 2
  claim tail: 1 < 2
""")


@pytest.mark.parametrize(
    ("patterns", "ids"),
    [
        (["tail"], "tail.upper tail.lower"),
        (["mean.tail"], "mean.tail"),
        (["upper"], "tail.upper mean.upper"),
        (["*.?ower"], "tail.lower"),
        (["thm:*"], "tail.upper tail.lower"),
        (["mean.upper", "tail.upper", "upper"], "tail.upper mean.upper"),
    ],
)
def test_selection_by_lemma_claim_source_and_pattern(patterns, ids):
    assert [claim.id for claim in select(LEMMAS, patterns)] == ids.split()


def test_every_pattern_must_match():
    with pytest.raises(BadInput, match="Did you mean mean.upper"):
        select(LEMMAS, ["tail", "mean.uper"])


def test_a_folder_gives_each_visible_claims_file_once(folder):
    for name in "b.claims", "a/c.CLAIMS", "._b.claims", ".git/d.claims", "env/pyvenv.cfg", "env/e.claims", "f.txt":
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).touch()
    Path("a/loop").symlink_to(folder)
    assert find_files([Path(), folder / "b.claims"]) == [Path("b.claims"), Path("a/c.CLAIMS")]


@pytest.mark.parametrize(("path", "message"), [("papr.claims", "Did you mean paper.claims"), ("empty", "no .claims")])
def test_a_path_that_yields_nothing_is_an_error_even_beside_a_good_one(folder, path, message):
    Path("paper.claims").touch()
    Path("empty").mkdir()
    with pytest.raises(BadInput, match=message):
        find_files([Path("paper.claims"), Path(path)])


def test_the_errors_of_all_files_come_at_once(folder):
    for name in "ab":
        Path(f"{name}.claims").write_text("lemma a\nclaim b: x > 0")
    with pytest.raises(InputError) as caught:
        read([Path()])
    assert [problem.place.file for problem in caught.value.problems] == ["a.claims", "b.claims"]
