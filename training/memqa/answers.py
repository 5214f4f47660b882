"""Reads the engine's answer as each row of the table would give it: ranked sets of values."""

from collections.abc import Iterable

import torch

from qa_engine.engine import Answer
from qa_engine.nodes import Node
from qa_engine.papers.learned_modules import ANSWERS, LearnedModules, as_attention
from training.memqa.questions import Question

HOPS = {"after": "next", "before": "previous"}


def with_exact_modules(answer: Answer) -> list[Iterable[object]]:
    def spelt(said: object) -> Iterable[object]:
        return ["yes" if said else "no"] if isinstance(said, bool) else said if isinstance(said, list) else [said]

    return [spelt(result.as_json()[result.form]) for result in answer.ranked if result.form != "unknown"]


def with_learned_modules(answer: Answer, modules: LearnedModules) -> list[Iterable[object]]:
    if answer.operation not in ANSWERS:
        return with_exact_modules(answer)
    alpha = as_attention(torch.tensor([found.fit for found in answer.attention.reached]))
    ranking = modules(answer.operation, alpha[None])[0].argsort(descending=True).tolist()
    return [[ANSWERS[answer.operation][number]] for number in ranking]


def without_modules(answer: Answer) -> list[Iterable[object]]:
    """The paper's G: each node where a walk ends is an answer."""

    def spelt(node: Node) -> object:
        return (
            round(node.quantity.value)
            if node.relation == "amount" and node.quantity
            else node.text or node.memory.days.first
        )

    ends = [
        (found.fit * chance, spelt(node))
        for found in answer.attention.reached
        for node, chance in zip(found.nodes, found.answering, strict=True)
    ]
    return [[end] for end in dict.fromkeys(end for _, end in sorted(ends, key=lambda pair: -pair[0]))]


def walked_truly(answer: Answer, question: Question, ids: dict[str, int]) -> bool:
    """Exactly the true episodes, by the true hop from the true anchor, and on along the true edge."""
    hop, edge = answer.attention.hop, question.kind.edge
    true_hop = question.hop and (HOPS[question.hop], ids[question.others[0].id])
    edges = {"world" if node.walk else node.relation for match in answer.matches for node in match.nodes}
    return (
        {match.memory.id for match in answer.matches} == {ids[episode.id] for episode in question.matches}
        and (hop and (hop.relation, hop.origin.id)) == true_hop
        and edges == {edge} - {None}
    )
