"""Real certificates, attached to claims that they must not settle, as they are or damaged. A case is 100 replays.

A claim and a bent copy of it get opposite verdicts. Each is then offered the other's certificate, helped along: with
the right witness, with every hypothesis, and with its terms bent as the claim was.
"""

from dataclasses import replace

from campaigns import generator
from campaigns.claims import decided
from campaigns.harness import Fault
from checker.kernel.certificate import Rejected, Step
from checker.kernel.replay import replay
from checker.kernel.rules import RULES
from checker.kernel.terms import RELATIONS, Term, apply, num, substitute, subterms, variable
from checker.kernel.theorems import THEOREMS
from checker.language import InputError

REPLAYS_A_CASE = 100
SIZE = 1000


def _pair(random):
    """A proved claim and a refuted one near it, each with its certificate."""
    for _ in range(30):
        draft = generator.straight(random)
        try:
            true = decided(draft.read())
            for _ in range(4 * (true.verdict == "proved")):
                if (false := decided(generator.bent(random, draft).read())).verdict == "refuted":
                    return true, false
        except InputError:
            pass
    raise Fault("no claim could be proved")


def _steps(step):
    return [] if step is None else [step, *[inner for premise in step.premises for inner in _steps(premise)]]


def _changed(step, change):
    return step and change(step, step._replace(premises=tuple([_changed(inner, change) for inner in step.premises])))


def _differences(old, new):
    if old is new:
        return {}
    if old.op != new.op or len(old.args) != len(new.args) or not old.args:
        return {old: new}
    return {a: b for pair in zip(old.args, new.args, strict=True) for a, b in _differences(*pair).items()}


def _in_terms(step, change):
    return step._replace(args=tuple([change(arg) if isinstance(arg, Term) else arg for arg in step.args]))


def _damaged_term(random, term, pool):
    old = random.choice(list(subterms(term)))
    if old.op in RELATIONS:
        new = Term(random.choice(sorted(RELATIONS)), old.args)
    elif old.op in ("real", "int") and random.random() < 0.5:
        new = variable(random.choice([old.value, "x", "n", "K", "j"]), random.choice(["real", "int"]))
    else:
        number = num(random.choice([0, 1, -1, 10**50]))
        new = random.choice(
            [number, -old, old / 0, old + num(1) / 10**20, apply("pow", old, 2**70), *random.sample(pool, 3)]
        )
    return substitute(term, {old: new})


def _damaged_step(random, step, steps, pool):
    match random.randrange(8):
        case 0:
            return random.choice([*steps, *step.premises, Step("bounds"), Step("evaluate")])
        case 1:
            return step._replace(rule=random.choice(sorted(RULES)))
        case 2:
            return step._replace(premises=tuple(random.choices(step.premises or steps, k=random.randrange(4))))
        case 3:
            junk = [
                0,
                -1,
                3,
                10**30,
                "",
                ".",
                "0..",
                "0" * 50,
                random.choice(sorted(THEOREMS)),
                *random.sample(pool, 3),
            ]
            return step._replace(args=tuple([random.choice([arg, arg, random.choice(junk)]) for arg in step.args]))
        case 4:
            rule = random.choice(["have", "split", "large", "rewrite"])
            return Step(rule, tuple(random.sample(pool, 1 + (rule in ("large", "rewrite")))), (Step("bounds"), step))
    return _in_terms(step, lambda term: _damaged_term(random, term, pool) if random.random() < 0.6 else term)


def _damaged(random, certificate, statement):
    steps = _steps(certificate.proof) + _steps(certificate.point_proof)
    terms = [arg for step in steps for arg in step.args if isinstance(arg, Term)]
    pool = list(subterms(statement.conclusion, *statement.hypotheses, *terms, num(0), num(1), num(2)))
    if not steps or random.random() < 0.15:
        point = [(name, _damaged_term(random, value, pool)) for name, value in certificate.point]
        point += [tuple(random.sample(pool, 2))] * random.randrange(2)
        return replace(certificate, point=tuple(random.sample(point, len(point))))
    target = random.choice(steps)

    def change(old, step):
        return _damaged_step(random, step, steps, pool) if old is target else step

    return replace(
        certificate, proof=_changed(certificate.proof, change), point_proof=_changed(certificate.point_proof, change)
    )


def _forgery(random, true, false):
    """A statement, and a certificate with a verdict that is wrong for it."""
    if random.random() < 0.2:
        return true.claim.statement, false.certificate
    statement, certificate = false.claim.statement, replace(true.certificate, hypotheses=None)
    if statement.limit is None and false.certificate.point_proof is None:
        certificate = replace(certificate, point=false.certificate.point, point_proof=None)
    before = true.claim.statement
    bends = _differences(before.conclusion, statement.conclusion)
    if len(before.hypotheses) == len(statement.hypotheses):
        bends |= _differences(Term("and", before.hypotheses), Term("and", statement.hypotheses))
    bends = {old: new for old, new in bends.items() if old.op in ("int", "real") or random.random() < 0.7}
    proof = _changed(certificate.proof, lambda _, step: _in_terms(step, lambda term: substitute(term, bends)))
    return statement, replace(certificate, proof=proof, verdict="vacuous" if random.random() < 0.1 else "proved")


def case(random):
    true, false = _pair(random)
    for turn in range(REPLAYS_A_CASE):
        statement, certificate = _forgery(random, true, false)
        for _ in range(damage := 0 if turn < 3 else random.choice((1, 1, 2, 4))):
            try:
                certificate = _damaged(random, certificate, statement)
            except (AttributeError, TypeError, ValueError):  # the damage so far has left nothing to substitute in
                break
        try:
            replay(statement, certificate)
        except Rejected:
            yield from ("certificates rejected", "of them damaged" if damage else "of them whole")
        else:
            claim = true.claim if statement is true.claim.statement else false.claim
            raise Fault(f"accepted for {claim.text} given {claim.hypothesis_texts}: {certificate}")
