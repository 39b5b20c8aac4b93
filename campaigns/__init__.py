"""Campaigns that try to make the checker lie: `python -m campaigns --help`, and docs/trust.md."""
