import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checker.kernel.certificate import Certificate
from checker.kernel.statement import Statement
from checker.kernel.terms import num, variable
from checker.language.claims import Claim, Place
from checker.run import library
from checker.run.store import Store, Stored, Unavailable

x = variable("x")
store = Store()


def claim_in(folder, name="positive", conclusion=x > 0):
    return Claim("lemma", name, Statement((), conclusion), Place(str(folder / "paper.claims"), 1), "")


def at(value):
    return Certificate("refuted", ((x, num(value)),))


def test_proofs_live_beside_the_claims_file(tmp_path):
    store.save(claim_in(tmp_path), at(0))
    assert store.load(claim_in(tmp_path)) == Stored(at(0), stale=False)
    assert os.listdir(tmp_path / ".proofs/paper") == ["lemma.positive.json"]


def test_proofs_of_the_packaged_claims_are_kept_out_of_the_package():
    for folder in (library.LEMMAS, library.STANDARD_LIBRARY):
        assert not store.path(claim_in(folder)).is_relative_to(folder)


def test_a_proof_of_an_edited_claim_is_stale(tmp_path):
    store.save(claim_in(tmp_path), at(0))
    assert store.load(claim_in(tmp_path, conclusion=x > 1)).stale


def test_file_names_differ_on_any_file_system_and_stay_in_the_folder(tmp_path):
    paths = [store.path(claim_in(tmp_path, name)) for name in ("a", "A", "α", "β", "../a", "a" * 999, "a" * 998)]
    assert len({path.name.lower() for path in paths}) == len(paths)
    assert all(path.parent == tmp_path / ".proofs/paper" and len(path.name) < 255 for path in paths)


@pytest.mark.parametrize("content", [b"", b"\xff\x00\xfe", b"[]", b'{"format": 1}', b'{"format": "2"}', b"[" * 10**5])
def test_a_damaged_file_is_refused_and_can_be_replaced(tmp_path, content):
    claim = claim_in(tmp_path)
    store.save(claim, at(0))
    store.path(claim).write_bytes(content)
    with pytest.raises(Unavailable, match="damaged"):
        store.load(claim)
    store.save(claim, at(-1))
    assert store.load(claim).certificate == at(-1)


def test_a_newer_format_is_neither_read_nor_overwritten(tmp_path):
    claim = claim_in(tmp_path)
    store.save(claim, at(0))
    newer = json.dumps(json.loads(store.path(claim).read_text()) | {"format": 2})
    store.path(claim).write_text(newer)
    with pytest.raises(Unavailable, match="newer checker"):
        store.load(claim)
    with pytest.raises(Unavailable, match="newer checker"):
        store.save(claim, at(-1))
    assert store.path(claim).read_text() == newer


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_write_that_fails_half_way_loses_nothing(tmp_path, monkeypatch, code):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(code, os.strerror(code))

    claim = claim_in(tmp_path)
    store.save(claim, at(0))
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(Unavailable, match=os.strerror(code)):
        store.save(claim, at(-1))
    assert store.load(claim).certificate == at(0)
    assert os.listdir(store.path(claim).parent) == [store.path(claim).name]


def test_readers_see_a_whole_proof_while_others_write(tmp_path):
    claim, certificates = claim_in(tmp_path), [at(-value) for value in range(100)]

    def write_and_read(certificate):
        store.save(claim, certificate)
        return store.load(claim).certificate

    with ThreadPoolExecutor(4) as threads:
        assert all(seen in certificates for seen in threads.map(write_and_read, certificates))
