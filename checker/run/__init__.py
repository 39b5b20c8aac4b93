"""From claims to results: the pipeline, workers, stored proofs and the gate."""
