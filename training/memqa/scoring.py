"""Precision at k: whether the true answer, as a whole set, is among a model's best k."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from memory_store.words import name_key
from training.memqa.questions import Question
from training.runs import Result

KS = (1, 3, 5, 10)


def comparable(answer: Iterable[object]) -> frozenset[str]:
    return frozenset(name_key(str(value)) for value in answer)


@dataclass
class Tally:
    ranks: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    walks: list[bool] = field(default_factory=list)

    def add(self, question: Question, answers: Sequence[Iterable[object]]) -> None:
        wanted = comparable(question.answer)
        rank = next((n for n, answer in enumerate(answers, 1) if comparable(answer) == wanted), float("inf"))
        for group in ("all", question.kind.answer_type, *["before or after"] * bool(question.hop)):
            self.ranks[group].append(rank)

    @property
    def precision(self) -> float:
        return fmean(rank == 1 for rank in self.ranks["all"])

    def figures(self) -> Result:
        precisions = {
            group: [round(fmean(rank <= k for rank in ranks), 4) for k in KS] for group, ranks in self.ranks.items()
        }
        walks = {"walk": round(fmean(self.walks), 4)} if self.walks else {}
        return {"questions": len(self.ranks["all"]), "precision": precisions, **walks}
