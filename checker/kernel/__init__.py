"""The trusted core: the only source of `proved`, `refuted` and `vacuous`. Start reading at `replay.py`.

It imports the standard library and gmpy2, and nothing else.
"""
