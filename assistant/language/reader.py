"""Runs the tagger: a message in, its clauses and their parts out."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from assistant.language import labels
from assistant.language.moods import plainly_tells
from assistant.language.parts import as_typed, is_name, items_of, make_part, without_former
from assistant.language.reading import Clause
from assistant.language.segments import as_whole_words, gaps, mended, segments
from assistant.language.tokens import Span, tokenize, windows
from memory_store.graph import Floats
from memory_store.roles import ROLES
from memory_store.words import words_of
from qa_engine.runtime import Graph, softmax

MARKDOWN = re.compile(r"\[\[|\]\]|\*\*+|\\(?=[^\w\s])|(?<=\()\w+::|\[(?=[\w -]{1,40}::)|::|(?<=\w)\](?!\()|\u200b")
WEIGHTS = Path(__file__).with_name("weights")

# Fewer words than this between clauses ("and then", "meh") go with a neighbour, and are no note of their own.
LEAST_NOTE_WORDS = 3
# A part is kept on less than even odds, since the network can ignore a spare one but not find a missing one.
MOST_OUTSIDE = (0.6, 0.65)
LEAST_DOUBT = 0.05


def absorb_scraps(clauses: Sequence[Clause], text: str) -> list[Clause]:
    """Join punctuation and stray words to the clause that they belong with."""
    joined: list[Clause] = []
    opening = None
    for number, clause in enumerate(clauses):
        words = words_of(clause.text)
        is_empty = clause.type == "note" or (clause.type in labels.EVENTS and not clause.parts)
        if len(clauses) == 1 or (words and (not is_empty or len(words) >= LEAST_NOTE_WORDS)):
            joined.append(replace(clause, start=clause.start if opening is None else opening))
            opening = None
        elif joined and opening is None and (number == len(clauses) - 1 or not clause.text[-1].isalnum()):
            joined[-1] = replace(joined[-1], end=clause.end)
        elif opening is None:
            opening = clause.start
    joined = joined or [replace(clauses[0], type="note")]
    joined[-1] = replace(joined[-1], end=clauses[-1].end)
    return [
        replace(clause, text=" ".join(text[clause.start : clause.end].split()).strip(" ,;.:-")) for clause in joined
    ]


class Reader:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._encoder = Graph(folder / "encoder.onnx")
        self._spans = Graph(folder / "spans.onnx")

    def read(self, text: str) -> tuple[Clause, ...]:
        """Clauses that cover the text, in order. Markdown's marks are blanked, which keeps every offset."""
        text = MARKDOWN.sub(lambda marks: " " * len(marks[0]), text)
        clauses = self._read_all(text)
        # Without its full stop, "I went surfing" is too like the questions of those who type no question mark.
        if any(clause.chance_of(*labels.QUESTIONS) > LEAST_DOUBT for clause in clauses) and plainly_tells(text):
            stopped = self._read_all(text.rstrip() + ".")
            return tuple(
                replace(clause, end=min(clause.end, len(text))) for clause in stopped if clause.start < len(text)
            )
        return clauses

    def _read_all(self, text: str) -> tuple[Clause, ...]:
        return tuple(clause for window in windows(self._tokenizer, text) for clause in self._read_window(text, *window))

    def describe(self, sentence: str, given: Sequence[Span], free: int) -> Clause:
        """One clause, with a part for each given span, and then those that it finds in the first `free` characters."""
        words, states, chances = self._encode(sentence, *next(windows(self._tokenizer, sentence), (0, 0)))
        if not words:
            return self.describe("?", [(0, 1)] * len(given), 0)
        covered = [[n for n, (first, last) in enumerate(words) if first < end and last > start] for start, end in given]
        found = [span for span in segments(chances[1], MOST_OUTSIDE[1]) if words[span[1] - 1][1] <= free]
        spans = [(0, len(words)), *((run[0], run[-1] + 1) if run else (0, len(words)) for run in covered), *found]
        types, topics, operations, targets, roles, vectors, keys = self._describe(states, spans)
        topic = labels.TOPICS[int(topics[0].argmax())]
        items = [*enumerate(given, 1)] + [
            (n, at)
            for n, (first, last) in enumerate(found, len(given) + 1)
            for at in items_of(sentence, (words[first][0], words[last - 1][1]), ROLES[int(roles[n].argmax())], topic)
            if is_name(sentence[slice(*at)])
        ]
        parts = tuple(make_part(sentence, at, roles[n], keys[n], topic, sentence) for n, at in items)
        described = types[0], topics[0], operations[0], targets[0], vectors[0], keys[0]
        return Clause(0, len(sentence), sentence, "note", *described, parts)

    def _encode(self, text: str, start: int, end: int) -> tuple[list[Span], Floats, list[Floats]]:
        """A window's words, their states, and their chances of bounding a clause and a part."""
        tokens = tokenize(self._tokenizer, text[start:end])
        if not tokens.words:
            return [], np.zeros(0, np.float32), []
        ids, shapes = np.array([tokens.ids]), np.array([tokens.shapes])
        states, boundaries = self._encoder(
            ids=ids, shapes=shapes, positions=np.arange(ids.size)[None], first_pieces=np.array(tokens.first_pieces)
        )
        words = [(start + first, start + last) for first, last in tokens.words]
        return words, states, [as_whole_words(level, words, text) for level in softmax(boundaries).swapaxes(0, 1)]

    def _read_window(self, text: str, start: int, end: int) -> list[Clause]:
        words, states, chances = self._encode(text, start, end)
        if not words:
            return []
        marked = self.clause_spans(states, chances, [text[slice(*word)].lower() for word in words])
        clauses = sorted([*marked, *gaps(list(marked), len(words))])
        parts = segments(chances[1], MOST_OUTSIDE[1], [first for first, _ in clauses])
        types, topics, operations, targets, roles, vectors, keys = self._describe(states, clauses + parts)
        offsets = [(words[first][0], words[last - 1][1]) for first, last in clauses + parts]

        def clause_at(row: int) -> Clause:
            span, said = clauses[row], text[slice(*offsets[row])]
            if settled := marked.get(span):
                types[row] = np.array(labels.CLAUSE_TYPES) == settled
            kind = labels.CLAUSE_TYPES[int(types[row].argmax())] if span in marked else "note"
            topic = labels.TOPICS[int(topics[row].argmax())]
            rows = [n for n, (word, _) in enumerate(parts, len(clauses)) if span[0] <= word < span[1]]
            named = ((n, ROLES[int(roles[n].argmax())]) for n in rows)
            items = {
                as_typed(text, at, role, topic): n
                for n, role in named
                for at in items_of(text, offsets[n], role, topic)
            }
            found = without_former(
                [make_part(text, at, roles[n], keys[n], topic, said) for at, n in items.items()], said
            )
            described = types[row], topics[row], operations[row], targets[row], vectors[row], keys[row]
            return Clause(*offsets[row], said, kind, *described, tuple(part for part in found if is_name(part.text)))

        return absorb_scraps([clause_at(row) for row in range(len(clauses))], text)

    def clause_spans(self, states: Floats, chances: Sequence[Floats], words: Sequence[str]) -> dict[Span, str | None]:
        clauses, parts = (segments(level, most) for level, most in zip(chances, MOST_OUTSIDE, strict=True))
        kinds = [labels.CLAUSE_TYPES[best] for best in self._describe(states, clauses)[0].argmax(1)] if clauses else []
        return mended(dict(zip(clauses, kinds, strict=True)), words, parts)

    def _describe(self, states: Floats, spans: Sequence[Span]) -> list[Floats]:
        masks = np.zeros((len(spans), len(states)), np.float32)
        for mask, (first, last) in zip(masks, spans, strict=True):
            mask[first:last] = 1
        *logits, vectors, keys = self._spans(words=states, spans=masks)
        return [*map(softmax, logits), vectors, keys]
