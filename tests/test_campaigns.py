"""A seeded slice of each campaign. `python -m campaigns NAME` runs the whole of one."""

from importlib import import_module

import pytest

from campaigns.harness import run_cases

SLICES = {"claims": 150, "certificates": 10, "rewrites": 500, "intervals": 30, "readers": 400, "storage": 4}
SLICES |= {"grids": 200, "kernel_mutants": 2, "lemma_mutants": 3, "construction_mutants": 1}


@pytest.mark.parametrize("name", SLICES)
def test_a_slice_finds_no_fault(name):
    tally = run_cases(import_module(f"campaigns.{name}"), range(SLICES[name]))
    assert tally.faults == [] and tally.cases == SLICES[name] and tally.counts
