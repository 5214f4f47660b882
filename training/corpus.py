"""Reads the marked-up diaries of data/corpus. As a script, it validates the files that it is given."""

import re
import sys
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from assistant.language import labels
from assistant.scripts.judge import names
from memory_store.roles import ROLES
from qa_engine.programs import OPERATIONS, TARGETS

CLAUSE = re.compile(r"\{([^:{}]+): ([^{}]*)\}")
PART = re.compile(r"\[([^\[\]|]+)\|(\w+)(?:=([^\[\]|]+))?\]")
DAY = re.compile(r"\?|\d{4}(-\d\d){0,2}(\.\.\d{4}(-\d\d){0,2})?")


class CorpusError(ValueError):
    """A corpus file is missing or breaks the markup."""


@dataclass(frozen=True)
class MarkedPart:
    start: int
    end: int
    role: str
    referent: str | None = None


@dataclass(frozen=True)
class MarkedClause:
    start: int
    end: int
    type: str
    topic: str | None = None
    day: str | None = None
    refers_to: str | None = None
    parts: tuple[MarkedPart, ...] = ()


@dataclass(frozen=True)
class Solution:
    operation: str
    target: str
    matches: tuple[str, ...]
    anchors: tuple[str, ...]
    answer: str

    @property
    def values(self) -> list[list[str]]:
        """The accepted spellings of each value; none for a number, date, yes, no or unknown."""
        if self.answer in ("yes", "no", "?", "*") or self.answer[0] in "#@":
            return []
        return [value.split(" = ") for value in self.answer.split(" + ")]

    def is_named_by(self, words: str) -> bool:
        return any(names(words, spellings) for spellings in self.values)


@dataclass(frozen=True)
class Message:
    id: str
    at: datetime
    text: str
    clauses: tuple[MarkedClause, ...]
    solution: Solution | None = None

    def words(self, mark: MarkedClause | MarkedPart) -> str:
        return self.text[mark.start : mark.end]

    def sought_by(self, clause: MarkedClause) -> tuple[str, ...] | None:
        """The ids of the earlier clauses that this one looks for; None if it looks for nothing."""
        if clause.refers_to:
            return (clause.refers_to,)
        if self.solution and clause.type in (*labels.QUESTIONS, *labels.ANCHORS):
            return self.solution.matches if clause.type in labels.QUESTIONS else self.solution.anchors
        return None

    @property
    def cites(self) -> list[str]:
        return [clause_id for clause in self.clauses for clause_id in self.sought_by(clause) or ()]


@dataclass(frozen=True)
class Diary:
    name: str
    date_order: str
    messages: tuple[Message, ...]
    generates: bool = True  # whether questions can be generated over its graph


def read_head(head: str, asking: bool) -> MarkedClause:
    match head.split():
        case ["fact", topic] if topic in labels.ATTRIBUTES or (asking and topic == "same"):
            return MarkedClause(0, 0, "ask-fact" if asking else "fact", topic)
        case [kind, topic] if asking and kind in ("ask", *labels.ANCHORS):
            if topic in (*labels.ACTIVITIES, "any", "same"):
                return MarkedClause(0, 0, kind, topic)
        case [kind, topic, day] if not asking and kind in labels.EVENTS:
            if topic in labels.ACTIVITIES and DAY.fullmatch(day):
                return MarkedClause(0, 0, kind, topic, day)
        case [kind, clause_id] if not asking and kind in labels.REFERENCES:
            return MarkedClause(0, 0, kind, refers_to=None if clause_id == "?" else clause_id)
        case [kind] if kind in (*labels.TEACHINGS, *labels.COMMANDS):
            return MarkedClause(0, 0, kind)
    raise CorpusError(f"the head '{head}' is not allowed here")


def read_parts(marked: str, text: str) -> tuple[str, tuple[MarkedPart, ...]]:
    """Append a clause's plain words to `text`, and say where its parts lie."""
    parts, position = [], 0
    for found in PART.finditer(marked):
        words, role, referent = found.groups()
        if role not in ROLES:
            raise CorpusError(f"'{role}' is not a role")
        text += marked[position : found.start()]
        parts.append(MarkedPart(len(text), len(text) + len(words), role, referent))
        text, position = text + words, found.end()
    return text + marked[position:], tuple(parts)


def read_markup(marked: str, asking: bool) -> tuple[str, tuple[MarkedClause, ...]]:
    text, position, clauses = "", 0, []
    for found in CLAUSE.finditer(marked):
        text += marked[position : found.start()]
        start = len(text)
        text, parts = read_parts(found[2], text)
        clauses.append(replace(read_head(found[1], asking), start=start, end=len(text), parts=parts))
        position = found.end()
    text += marked[position:]
    if re.search(r"[\[\]{}|]", text):
        raise CorpusError("a bracket is unbalanced, or a part lies outside every clause")
    return text, tuple(clauses)


def read_solution(program: str, sources: str, answer: str) -> Solution:
    operation, target = program.split()
    if operation not in OPERATIONS or target not in TARGETS:
        raise CorpusError(f"'{program}' is not an operation and a target")
    matches, _, anchors = (tuple(side.replace("-", "").split()) for side in sources.partition("/"))
    return Solution(operation, target, matches, anchors, answer.strip())


def read_message(row: str, zone: ZoneInfo, known: set[str]) -> Message:
    name, at, rest = row.split(" ", 2)
    marked, *fields = rest.split(" ;; ")
    asking = name.startswith("q")
    text, clauses = read_markup(marked, asking)
    if len(fields) != 3 * asking or (asking and not clauses):
        raise CorpusError("a question needs a clause and three ';;' fields, and a statement has no such field")
    solution = read_solution(*fields) if asking else None
    message = Message(name, datetime.fromisoformat(at).replace(tzinfo=zone), text, clauses, solution)
    known.update(f"{name}.{number}" for number, _ in enumerate(clauses, 1))
    if missing := set(message.cites) - known:
        raise CorpusError(f"no earlier clause is {', '.join(sorted(missing))}")
    return message


def read_diary(path: Path) -> Diary:
    header, *rows = filter(str.strip, path.read_text("utf-8").splitlines())
    _, zone, date_order, _ = header.split(" ", 3)
    known: set[str] = set()
    messages, faults = [], []
    for row in rows:
        try:
            messages.append(read_message(row, ZoneInfo(zone), known))
        except ValueError as fault:
            faults.append(f"{path.name} {row.split()[0]}: {fault}")
    if faults:
        raise CorpusError("\n".join(faults))
    return Diary(path.stem, date_order, tuple(messages))


def read_corpus(folder: Path) -> list[Diary]:
    if paths := sorted(folder.glob("*.txt")):
        return [read_diary(path) for path in paths]
    raise CorpusError(f"There are no diaries (*.txt) in {folder}.")


if __name__ == "__main__":
    try:
        print(sum(len(read_diary(Path(name)).messages) for name in sys.argv[1:]), "messages, no faults")
    except CorpusError as error:
        sys.exit(str(error))
