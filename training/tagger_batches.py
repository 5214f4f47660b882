"""Packs marked-up messages into the tagger's batches, keeping questions beside the statements that answer them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import torch
from tokenizers import Tokenizer
from torch import Tensor

from assistant.language import labels
from assistant.language.tokens import WINDOW, Tokens, tokenize
from memory_store.roles import ROLES
from qa_engine.programs import OPERATIONS, TARGETS
from training.augment import Augmenter
from training.corpus import Diary, MarkedClause, MarkedPart, Message

GROUP_SIZE = 32
IGNORED = -100
OUTSIDE, BEGIN, INSIDE = range(3)


def groups_of(diary: Diary, random: Random) -> list[list[Message]]:
    """Deal a diary into groups, each in time order, so that most questions share one with their sources."""
    count = max(1, round(len(diary.messages) / GROUP_SIZE))
    homes: dict[str, int] = {}
    for message in sorted(diary.messages, key=lambda message: (not message.cites, random.random())):
        cited = [clause_id.split(".")[0] for clause_id in message.cites]
        sizes, votes = Counter(homes.values()), Counter(homes[name] for name in cited if name in homes)
        home = max(range(count), key=lambda group: (sizes[group] < GROUP_SIZE, votes[group], -sizes[group]))
        for name in (message.id, *cited):
            homes.setdefault(name, home)
    return [[message for message in diary.messages if homes[message.id] == group] for group in range(count)]


@dataclass
class Batch:
    """Spans are numbered in the order added; `matches` and `answers` hold (asking span, other span, label)."""

    rows: list[list[tuple[int, int, int]]] = field(default_factory=list)
    first_pieces: list[int] = field(default_factory=list)
    boundaries: list[list[int]] = field(default_factory=list)
    spans: list[list[int]] = field(default_factory=list)
    classes: list[list[int]] = field(default_factory=list)
    matches: list[tuple[int, int, bool]] = field(default_factory=list)
    answers: list[tuple[int, int, bool]] = field(default_factory=list)

    def inputs(self) -> tuple[Tensor, ...]:
        padded = torch.tensor([row + [(0, 0, 0)] * (WINDOW - len(row)) for row in self.rows])
        return (*padded.unbind(-1), torch.tensor(self.first_pieces))

    def span_masks(self) -> Tensor:
        masks = torch.zeros(len(self.spans), len(self.first_pieces))
        for number, words in enumerate(self.spans):
            masks[number, words[0] : words[-1] + 1] = 1
        return masks

    def add_group(self, messages: Sequence[Message], originals: Sequence[Message], tokenizer: Tokenizer) -> None:
        told: dict[str, int] = {}
        parts: dict[str, list[tuple[int, str]]] = {}
        for message, original in zip(messages, originals, strict=True):
            tokens = tokenize(tokenizer, message.text)
            if len(tokens.ids) > WINDOW:
                continue
            self._pack(tokens)
            for number, (clause, before) in enumerate(zip(message.clauses, original.clauses, strict=True), 1):
                span = self._add_span(tokens, clause, 0, clause_classes(message, clause))
                # Answers are named by the words before any swap; a date that was added has none.
                spellings = [*map(original.words, before.parts), ""]
                named = [
                    (self._add_span(tokens, part, 1, [IGNORED] * 4 + [ROLES.index(part.role)]), words)
                    for part, words in zip(clause.parts, spellings, strict=False)
                ]
                self._add_pairs(message, clause, span, told, parts)
                if clause.type in (*labels.EVENTS, "fact"):
                    told[f"{message.id}.{number}"], parts[f"{message.id}.{number}"] = span, named

    def _pack(self, tokens: Tokens) -> None:
        row = next((n for n, row in enumerate(self.rows) if len(row) + len(tokens.ids) <= WINDOW), len(self.rows))
        if row == len(self.rows):
            self.rows.append([])
        self.first_pieces += [row * WINDOW + len(self.rows[row]) + piece for piece in tokens.first_pieces]
        self.rows[row] += zip(tokens.ids, tokens.shapes, range(len(tokens.ids)), strict=True)
        self.boundaries += [[OUTSIDE, OUTSIDE] for _ in tokens.words]

    def _add_span(self, tokens: Tokens, mark: MarkedClause | MarkedPart, level: int, classes: list[int]) -> int:
        first = len(self.first_pieces) - len(tokens.words)
        words = [first + n for n, (start, end) in enumerate(tokens.words) if start < mark.end and end > mark.start]
        for word in words:
            self.boundaries[word][level] = BEGIN if word == words[0] else INSIDE
        self.spans.append(words or [first])
        self.classes.append(classes)
        return len(self.spans) - 1

    def _add_pairs(
        self,
        message: Message,
        clause: MarkedClause,
        span: int,
        told: dict[str, int],
        parts: dict[str, list[tuple[int, str]]],
    ) -> None:
        sought = message.sought_by(clause)
        if sought is None:
            return
        if clause.topic != "same":
            self.matches += [(span, other, name in sought) for name, other in told.items()]
        if (solution := message.solution) and clause.type in labels.QUESTIONS:
            for name in set(sought) & set(parts):
                named = [(span, part, solution.is_named_by(words)) for part, words in parts[name]]
                if solution.answer == "?" or any(label for *_, label in named):
                    self.answers += named


def clause_classes(message: Message, clause: MarkedClause) -> list[int]:
    """The clause's type, topic, operation, target and role, in the order of the tagger's heads."""
    topic = labels.TOPICS.index(clause.topic) if clause.topic else IGNORED
    program = [IGNORED, IGNORED]
    if message.solution and clause.type in labels.QUESTIONS:
        program = [OPERATIONS.index(message.solution.operation), TARGETS.index(message.solution.target)]
    return [labels.CLAUSE_TYPES.index(clause.type), topic, *program, IGNORED]


def epoch_of(diaries: Sequence[Diary], augmenter: Augmenter, tokenizer: Tokenizer, random: Random) -> list[Batch]:
    groups = [group for diary in diaries for group in groups_of(diary, random)]
    random.shuffle(groups)
    batches = [Batch() for _ in range((len(groups) + 1) // 2)]
    for number, group in enumerate(groups):
        batches[number // 2].add_group(augmenter.vary(group), group, tokenizer)
    return batches
