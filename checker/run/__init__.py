"""From claims to results: the pipeline, workers, stored proofs and the gate."""

GC_THRESHOLDS = 400_000, 20, 100  # with its own, Python spends a fifth of a run in looking for cycles
