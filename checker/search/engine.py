"""Iterative deepening over the moves that tactics offer, with every goal and every move remembered."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from checker.kernel.certificate import Rejected, Step
from checker.kernel.context import Context
from checker.kernel.normal import OutOfWork
from checker.kernel.rules import RULES
from checker.kernel.rules.goal import Goal
from checker.kernel.terms import TRUE, Term
from checker.search.library import Library
from checker.search.plans import GIVE_UP, Move, Moves, Node, Plan, Premise
from checker.search.sampling import Scene

ALLOWANCES = (4, 8, 12, 16, 21, 27, 34, 42, 54, 70, 100)
DETOUR = 2  # what a move costs more for each move before it that was tried in vain
DOUBT = 6  # what a goal costs more if it fails on samples that may just not be far enough out
DEEPEST = 70
_BOUNDS = Step("bounds")


class Tactic(NamedTuple):
    offer: Callable[[Node], Moves]
    least_cost: int = 0  # it is not asked with less of an allowance than this
    applies: Callable[[Node], bool] = lambda node: node.is_inequality


class _State:
    """The search at one goal."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.proof: Step | None = None
        self.failed_with: float = -1  # infinite once no allowance can help
        self.active = False
        self.surcharge = 0
        self.streams: dict[int, tuple[Moves, list[_Attempt]]] = {}
        self.stuck_at: _State | None = None


class _Attempt:
    def __init__(self, move: Move) -> None:
        self.move, self.dead = move, False
        self.tree: _Tree | None = None


class _Tree(NamedTuple):
    """A plan after the kernel has worked out its subgoals."""

    plan: Plan
    premises: list[_Tree | _Hole | Callable[[], Step | None]]


class _Hole(NamedTuple):
    goal: Goal
    cost: int


class Engine:
    def __init__(self, tactics: Sequence[Tactic], variables: frozenset[Term], library: Library) -> None:
        self.tactics, self.variables, self.library = tactics, variables, library
        self.scenes: dict[Context, Scene] = {}
        self.states: dict[tuple[Context, Term], _State] = {}
        self.cut_short = False
        self.depth = 0
        self.trace: Callable[[int, str, Node], None] | None = None

    def prove(self, goal: Goal, allowances: Sequence[int] = ALLOWANCES) -> Step | None:
        state = self._state(goal, None)
        for allowance in allowances:
            if self._solve(state, allowance) or state.failed_with == inf:
                break
        return state.proof

    def stuck(self, goal: Goal) -> Node | None:
        """The subgoal that the most promising moves led to and no move proved."""
        state, seen = self.states.get((goal.context, goal.formula)), set()
        while state and state.stuck_at and not state.stuck_at.proof and state.stuck_at not in seen:
            seen.add(state)
            state = state.stuck_at
        return state.node if state else None

    def scene(self, context: Context, origin: Scene | None = None) -> Scene:
        if context not in self.scenes:
            extends = (
                origin
                and origin.context.limit is context.limit
                and origin.context.assumed.keys() <= context.assumed.keys()
            )
            variables = self.variables if origin is None else origin.variables if extends else frozenset()
            self.scenes[context] = Scene(context, origin if extends else None, variables)
        return self.scenes[context]

    def _state(self, goal: Goal, origin: Node | None) -> _State:
        context = goal.context
        if (context, goal.formula) not in self.states:
            scene = self.scene(context, origin.scene if origin else None)
            if not goal.formula.free <= scene.variables:
                scene = Scene(context, scene, scene.variables | goal.formula.free)
            state = self.states[context, goal.formula] = _State(
                Node(Goal(context, goal.formula), scene, origin, self.library)
            )
            self._glance(state)
        return self.states[context, goal.formula]

    def _glance(self, state: _State) -> None:
        """Settle what the ranges show, and give up what a sample denies."""
        node = state.node
        try:
            RULES["bounds"](node.goal)
            state.proof = _BOUNDS
        except OutOfWork:
            raise
        except Rejected:
            try:
                denied = node.samples.denies(_as_sampled(node))
            except OutOfWork:
                raise
            except Rejected:
                denied = True
            limit = node.context.limit
            if denied and limit and not node.formula.free <= set(limit.parameters):
                state.surcharge = DOUBT
            elif denied:
                state.failed_with = inf

    def _solve(self, state: _State, allowance: float) -> Step | None:
        if state.proof or state.active or state.failed_with == inf:
            return state.proof
        if allowance <= state.failed_with or self.depth > DEEPEST:
            self.cut_short = True
            return None
        outer_cut, self.cut_short, state.active = self.cut_short, False, True
        self.depth += 1
        if self.trace:
            self.trace(self.depth, f"[{allowance}]", state.node)
        try:
            state.proof = self._try_moves(state, allowance)
        finally:
            state.active = False
            self.depth -= 1
        state.failed_with = allowance if self.cut_short else inf
        self.cut_short |= outer_cut
        return state.proof

    def _try_moves(self, state: _State, allowance: float) -> Step | None:
        detours = 0
        for position, tactic in enumerate(self.tactics):
            if not tactic.applies(state.node):
                continue
            if tactic.least_cost + detours // 2 > allowance:
                self.cut_short = True
                continue
            for attempt in self._attempts(state, position):
                left = allowance - attempt.move.cost - detours
                if left < 0:
                    self.cut_short = True
                elif not attempt.dead:
                    if proof := self._follow(state, attempt, left):
                        return proof
                    detours += 0 if attempt.dead or detours >= 4 * DETOUR else DETOUR
                is_refused = attempt.dead and attempt.tree is None and attempt.move is not GIVE_UP
                if attempt.move.final and not is_refused:
                    return None
        return None

    def _attempts(self, state: _State, position: int) -> Iterator[_Attempt]:
        if position not in state.streams:
            state.streams[position] = self.tactics[position].offer(state.node), []
        moves, attempts = state.streams[position]
        yield from attempts
        try:
            for move in moves:
                attempts.append(_Attempt(move))
                yield attempts[-1]
        except OutOfWork:
            del state.streams[position]  # a later turn starts it again
            raise
        except (Rejected, RecursionError):  # a tactic built something too large for the normal form
            return

    def _follow(self, state: _State, attempt: _Attempt, allowance: float) -> Step | None:
        node = state.node
        node.context.meter.spend(10)
        try:
            attempt.tree = attempt.tree or _expanded(node.goal, attempt.move.plan)
            # The last subgoal is as a rule what is left of the goal, and the likeliest to fail.
            holes = sorted(_holes(attempt.tree), key=lambda hole: hole.goal.assumption is TRUE)[::-1]
            for hole in holes:
                if hole.goal.formula is TRUE:
                    continue
                inner = self._state(hole.goal, node)
                if inner.proof is None and not self._solve(inner, allowance - hole.cost - self._toll(state, inner)):
                    attempt.dead = inner.failed_with == inf or inner.active
                    if state.stuck_at is None and not inner.active and inner.streams:
                        state.stuck_at = inner
                    return None
        except OutOfWork:
            raise
        except Rejected as error:
            if self.trace:
                self.trace(self.depth, f"rejected {attempt.move.plan.rule}: {error}", node)
            attempt.dead = True
            return None
        proof = self._built(attempt.tree)
        attempt.dead = proof is None
        return proof

    @staticmethod
    def _toll(outer: _State, inner: _State) -> int:
        return max(0, inner.surcharge - outer.surcharge)

    def _built(self, tree: _Tree | _Hole | Callable[[], Step | None]) -> Step | None:
        if isinstance(tree, _Hole):
            return _BOUNDS if tree.goal.formula is TRUE else self.states[tree.goal.context, tree.goal.formula].proof
        if not isinstance(tree, _Tree):
            return tree()
        steps = [step for step in map(self._built, tree.premises) if step]
        return Step(tree.plan.rule, tree.plan.args, tuple(steps)) if len(steps) == len(tree.premises) else None


def _as_sampled(node: Node) -> Term:
    """The normal form loses less to cancellation."""
    return node.like(node.term) if node.is_inequality else node.formula


def _expanded(goal: Goal, plan: Plan) -> _Tree:
    subgoals = RULES[plan.rule](goal, *plan.args)
    premises: list[Premise] = [*plan.premises, *[0] * (len(subgoals) - len(plan.premises))]
    return _Tree(
        plan,
        [
            _Hole(sub, how) if isinstance(how, int) else _expanded(sub, how) if isinstance(how, Plan) else how
            for sub, how in zip(subgoals, premises, strict=True)
        ],
    )


def _holes(tree: _Tree) -> list[_Hole]:
    found = [[p] if isinstance(p, _Hole) else _holes(p) if isinstance(p, _Tree) else [] for p in tree.premises]
    return [hole for holes in found for hole in holes]
