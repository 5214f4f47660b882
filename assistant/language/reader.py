"""Runs the tagger: a message in, its clauses and their parts out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from assistant.language import labels
from assistant.language.amounts import read_amount
from assistant.language.numbers import with_digits
from assistant.language.pronouns import is_pronoun
from assistant.language.reading import Clause
from assistant.language.tokens import Span, tokenize, windows
from memory_store.entities import PERSON_ROLES
from memory_store.graph import OWNER, Floats, Part
from memory_store.roles import ROLES
from memory_store.words import DETERMINERS, words_of
from qa_engine.runtime import Graph, softmax

WEIGHTS = Path(__file__).with_name("weights")

# Fewer words than this between clauses ("and then", "meh") go with a neighbour, and are no note of their own.
LEAST_NOTE_WORDS = 3
# A part is kept on less than even odds, since the network can ignore a spare one but not find a missing one.
MOST_OUTSIDE = (0.6, 0.65)
LIST_JOINT = re.compile(r",? (?:and|&|n) |, ")
RAGGED_EDGE = re.compile(r"^[ ,;:(]+|(?:[ ,;:]| (?:of|a|the|to|with|on|in|at|and|my|for)|(?<!s)['’])+$")


def segments(chances: Floats, most_outside: float, cuts: Sequence[int] = ()) -> list[Span]:
    """Runs of words, from each word's chance of being outside, beginning or continuing one."""
    found: list[Span] = []
    for word, (outside, begin, inside) in enumerate(chances.tolist()):
        if outside > most_outside:
            continue
        if found and found[-1][1] == word and inside > begin and word not in cuts:
            found[-1] = found[-1][0], word + 1
        else:
            found.append((word, word + 1))
    return found


def gaps(spans: Sequence[Span], length: int) -> list[Span]:
    edges = [0, *(edge for span in spans for edge in span), length]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def absorb_scraps(clauses: Sequence[Clause], text: str) -> list[Clause]:
    """Join punctuation and stray words to the clause that they belong with."""
    joined: list[Clause] = []
    opening = None
    for number, clause in enumerate(clauses):
        words = words_of(clause.text)
        if len(clauses) == 1 or (words and (clause.type != "note" or len(words) >= LEAST_NOTE_WORDS)):
            joined.append(replace(clause, start=clause.start if opening is None else opening))
            opening = None
        elif joined and opening is None and (number == len(clauses) - 1 or not clause.text[-1].isalnum()):
            joined[-1] = replace(joined[-1], end=clause.end)
        elif opening is None:
            opening = clause.start
    joined = joined or [replace(clauses[0], type="note")]
    joined[-1] = replace(joined[-1], end=clauses[-1].end)
    return [replace(clause, text=text[clause.start : clause.end].strip(" ,;.:-")) for clause in joined]


class Reader:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._encoder = Graph(folder / "encoder.onnx")
        self._spans = Graph(folder / "spans.onnx")

    def read(self, text: str) -> tuple[Clause, ...]:
        """Clauses that cover the text, in order."""
        return tuple(clause for window in windows(self._tokenizer, text) for clause in self._read_window(text, *window))

    def _read_window(self, text: str, start: int, end: int) -> list[Clause]:
        tokens = tokenize(self._tokenizer, text[start:end])
        if not tokens.words:
            return []
        ids, shapes = np.array([tokens.ids]), np.array([tokens.shapes])
        states, boundaries = self._encoder(
            ids=ids, shapes=shapes, positions=np.arange(ids.size)[None], first_pieces=np.array(tokens.first_pieces)
        )
        chances = softmax(boundaries)
        marked = segments(chances[:, 0], MOST_OUTSIDE[0])
        clauses = sorted(marked + gaps(marked, len(states)))
        parts = segments(chances[:, 1], MOST_OUTSIDE[1], [first for first, _ in clauses])
        masks = np.zeros((len(clauses) + len(parts), len(states)), np.float32)
        for mask, (first, last) in zip(masks, clauses + parts, strict=True):
            mask[first:last] = 1
        *logits, vectors, keys = self._spans(words=states, spans=masks)
        types, topics, operations, targets, roles = map(softmax, logits)
        offsets = [
            (start + tokens.words[first][0], start + tokens.words[last - 1][1]) for first, last in clauses + parts
        ]

        def clause_at(row: int) -> Clause:
            (first, last), words = clauses[row], text[slice(*offsets[row])]
            kind = labels.CLAUSE_TYPES[int(types[row].argmax())] if clauses[row] in marked else "note"
            topic = labels.TOPICS[int(topics[row].argmax())]
            rows = [n for n, (word, _) in enumerate(parts, len(clauses)) if first <= word < last]
            spans = [
                (n, span) for n in rows for span in items_of(text, offsets[n], ROLES[int(roles[n].argmax())], topic)
            ]
            found = (make_part(text, span, roles[n], keys[n], topic, words) for n, span in spans)
            described = types[row], topics[row], operations[row], targets[row], vectors[row], keys[row]
            return Clause(*offsets[row], words, kind, *described, tuple(part for part in found if is_name(part.text)))

        return absorb_scraps([clause_at(row) for row in range(len(clauses))], text)


def is_name(text: str) -> bool:
    return is_pronoun(text) or not set(words_of(text)) <= DETERMINERS | {"s"}


def items_of(text: str, span: Span, role: str, topic: str) -> list[Span]:
    """Cut "Ana and Jon" into its people. "Fish and chips" and "Pride and Prejudice" are things, and stay whole."""
    if role not in PERSON_ROLES and (role != "value" or topic not in ("allergy", "relation")):
        return [span]
    joints = [edge for joint in LIST_JOINT.finditer(text, *span) for edge in joint.span()]
    return list(zip([span[0], *joints[1::2]], [*joints[::2], span[1]], strict=True))


def make_part(text: str, span: Span, roles: Floats, key: Floats, topic: str, clause: str) -> Part:
    role, words = ROLES[int(roles.argmax())], RAGGED_EDGE.sub("", text[slice(*span)])
    before = re.search(r"(\w+|@) ?(?:(?:the|an?|my|our) )?$", text[max(span[0] - 30, 0) : span[0]].lower())
    lead = before[1] if before else ""
    if role in PERSON_ROLES and re.search(r"['’]s\b", text[span[1] - 2 : span[1] + 3]):
        words, lead = re.sub(r"['’]s$", "", words), OWNER
    # "2 goats" is a thing that also says how many.
    quantity = (
        read_amount(words, topic, clause) if role == "amount" or re.match(r"\d+ [a-z]", with_digits(words)) else None
    )
    return Part(role, words, roles, key, lead, quantity if role in ("amount", "thing", "value", "detail") else None)
