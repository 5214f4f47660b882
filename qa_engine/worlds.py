"""Turns the network's chances into an answer's chance, by running a module in each likely world.

A world settles the doubtful choices (does this memory fit, does that node answer) one way or the other. Worlds that
give the same result add up, so a doubt that cannot change the answer costs nothing.
"""

from collections.abc import Iterator, Sequence
from math import prod

from qa_engine.attention import LEAST_FIT, Reached
from qa_engine.modules import Match
from qa_engine.programs import NEEDS_EVERY_MATCH

Choice = tuple[int, str, int]  # the reached slot's number, what is in doubt, and the node's number
MOST_DOUBTS = 6
LEAST_WORLD = 0.004
NEEDS_NO_NODES = ("count", "confirm", "gap")
NEEDS_MEASURES = ("sum", "mean", "max", "min", "difference")


def choices_in(reached: Sequence[Reached], operation: str) -> dict[Choice, float]:
    choices: dict[Choice, float] = {}
    for number, found in enumerate(reached):
        choices[number, "fit", 0] = found.fit
        if operation not in (*NEEDS_NO_NODES, "sum", "mean", "difference"):
            choices |= {(number, "answer", node): chance for node, chance in enumerate(found.answering)}
        if operation in NEEDS_MEASURES:
            choices |= {(number, "measure", node): chance for node, chance in enumerate(found.measuring)}
    return {choice: chance for choice, chance in choices.items() if chance > LEAST_FIT}


def match_of(found: Reached, number: int, holding: set[Choice], operation: str) -> Match:
    answers = [node for node in range(len(found.nodes)) if (number, "answer", node) in holding]
    if operation in ("earlier", "later"):
        # One of the two must be named, however unsure the network is of the best name for it.
        answers = [node for node in range(len(found.nodes)) if found.nodes[node].text]
    answers.sort(key=lambda node: -found.answering[node])
    for listed in found.together if operation in ("pick", "distinct") else ():
        if {*listed} & {*answers}:
            answers = [*listed, *(node for node in answers if node not in listed)]
    measured = sorted(
        (at for at in range(len(found.nodes)) if (number, "measure", at) in holding),
        key=lambda at: -found.measuring[at],
    )
    amounts = [amount for at in measured if (amount := found.nodes[at].quantity)]
    # A second amount joins the likeliest only where both are plainly of one kind.
    amounts[1:] = [other for other in amounts[1:] if other.unit == amounts[0].unit and other.unit.name]
    return Match(found.memory, found.fit, tuple(found.nodes[node] for node in answers), tuple(amounts))


def worlds(reached: Sequence[Reached], operation: str) -> Iterator[tuple[float, dict[int, Match]]]:
    """Each world's chance, and its matches by their number in `reached`."""
    choices = choices_in(reached, operation)

    def doubt(choice: Choice) -> float:
        chance = choices[choice]
        return min(chance, 1 - chance) * (1 if choice[1] == "fit" else reached[choice[0]].fit)

    ranked = sorted(choices, key=doubt, reverse=True)
    settled = ranked[MOST_DOUBTS:]
    weight = prod(1 - doubt(choice) for choice in settled[:MOST_DOUBTS]) if operation in NEEDS_EVERY_MATCH else 1
    sure = {choice for choice in settled if choices[choice] > 0.5}
    branches: list[tuple[float, set[Choice]]] = [(1, set())]
    for choice in ranked[:MOST_DOUBTS]:
        chance = choices[choice]
        forks = (
            fork for odds, held in branches for fork in ((odds * chance, held | {choice}), (odds * (1 - chance), held))
        )
        branches = [fork for fork in forks if fork[0] > LEAST_WORLD]
    usual = {n: match_of(reached[n], n, sure, operation) for n, what, _ in sure if what == "fit"}
    for odds, held in branches:
        holding = sure | held
        changed = {n: match_of(reached[n], n, holding, operation) for n, _, _ in held if (n, "fit", 0) in holding}
        yield weight * odds, usual | changed
