"""An import's structured fields become edges directly. The tagger only describes them, so that questions match them.

They are kept as edits of the kind "fields", each on the sentence that the importer wrote for it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from assistant.language import labels
from assistant.language.parts import make_part
from assistant.language.reader import Reader
from assistant.language.reading import Clause, certain
from memory_store.graph import Edit
from memory_store.roles import ROLES

FIELDS = "fields"
Mark = tuple[str, int, int]  # role, start and end, within the sentence


@lru_cache(maxsize=2000)
def _description(reader: Reader, sentence: str, marks: tuple[Mark, ...], free: int) -> Clause:
    return reader.describe(sentence, [(start, end) for _, start, end in marks], free)


def _clause_of(reader: Reader, text: str, edit: Edit) -> Clause:
    change, start, end = edit.change, edit.source.start, edit.source.end
    sentence = alike = text[start:end]
    marks: tuple[Mark, ...] = tuple(map(tuple, change["marks"]))
    # A thousand runs differ only in their figures, and need one pass through the encoder.
    for role, first, last in marks:
        alike = alike[:first] + re.sub(r"\d", "5", alike[first:last]) + alike[last:] if role == "amount" else alike
    read = _description(reader, alike, marks, change["free"])
    activities = read.topics * (np.arange(len(labels.TOPICS)) < len(labels.ACTIVITIES))
    topics = certain(change["topic"], labels.TOPICS) if change["topic"] else activities / activities.sum()
    topic, found = labels.TOPICS[int(topics.argmax())], read.parts[len(marks) :]
    given = [
        make_part(sentence, (first, last), certain(role, ROLES), part.key, topic, sentence)
        for (role, first, last), part in zip(marks, read.parts, strict=False)
    ]
    parts = (*(part for part in found if part.role != "when"), *given)
    kind = change["status"]
    types = certain("fact" if kind == "note" else kind, labels.CLAUSE_TYPES)
    return replace(read, start=start, end=end, text=sentence, type=kind, types=types, topics=topics, parts=parts)


def clauses_of(reader: Reader, text: str, edits: Sequence[Edit]) -> list[Clause]:
    """One clause for each group of fields, and the tagger's reading of the rest."""
    given = [_clause_of(reader, text, edit) for edit in edits if edit.kind == FIELDS]
    for clause in given:
        text = text[: clause.start] + "\n" * (clause.end - clause.start) + text[clause.end :]
    return sorted([*given, *reader.read(text)], key=lambda clause: clause.start)
