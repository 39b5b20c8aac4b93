"""Have the checks in Python teeth? One operator of a construction is changed, and the checks that use it are run."""

import ast

from campaigns import source_mutants

_SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
_USERS = {"attention.py": "*.checks.py", "transformer.py": "transformer.checks.py"}


def _swaps(node):
    if isinstance(node, ast.BinOp) and type(node.op) in _SWAPS:
        yield node, ast.unparse(ast.BinOp(node.left, _SWAPS[type(node.op)](), node.right))


_LEMMAS = source_mutants.ROOT / "lemmas"
MUTANTS = source_mutants.places(sorted([*_LEMMAS.glob("*.checks.py"), *[_LEMMAS / name for name in _USERS]]), _swaps)
SIZE = len(MUTANTS)


def case(random):
    mutant = random.choice(MUTANTS)
    checks = [f"lemmas/{path.name}" for path in sorted(_LEMMAS.glob(_USERS.get(mutant[0].name, mutant[0].name)))]
    if source_mutants.is_noticed(*mutant, ["checker", "check", *checks, "--run-python", "--jobs", "1"]):
        return ["mutants that fail the gate"]
    return ["mutants that survive", f"survives: {source_mutants.describe(*mutant)}"]
