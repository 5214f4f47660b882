"""Decides what a message is for. In doubt it is a statement, since those are kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.language import labels
from assistant.language.moods import FORGETTING, addresses_us, as_a_question, plainly_asks, plainly_tells
from assistant.language.pronouns import is_pronoun
from assistant.language.reader import Reader
from assistant.language.reading import Clause, certain
from assistant.recording.pages import LONGEST_CHAT
from assistant.recording.recorder import STATEMENTS
from memory_store.words import words_of

# Text past LONGEST_CHAT, or of many lines, is a page from a journal: it is kept, and nothing in it is obeyed.
MOST_COMMAND_LINES = 2
LONGEST_SMALL_TALK = 14
ASKING = (*labels.QUESTIONS, *labels.ANCHORS)
BARE_COMMANDS = ("undo", "why", "yes", "no", "help", "wrong", "chat")
FRAGMENT = re.compile(
    r"(?P<fix>\*[\w' ]{1,30})|(?P<more>[Ww]ith(?: [A-Z]\w+,?| and| &)+\.?)|(?P<plan>[Rr]emind me to [^?]+)"
)
REDO = re.compile(
    r"(?:(?:no|oh|oops|wait|sorry|please|can you|could you)\W+){0,3}"
    r"(?:redo(?: that| it)?|undo (?:the|that|my) undo|(?:put|bring) (?:it|that) back|restore (?:it|that))"
    r"(?:\W+(?:please|pls))?",
    re.I,
)
SURELY_ASKS = 0.65
# These must work whatever the tagger makes of them.
FIXED_WORDS = {"undo": "undo", "why": "why", "yes": "yes", "y": "yes", "no": "no", "n": "no", "help": "help"}


@dataclass(frozen=True)
class Intent:
    """`act` is page, tell, ask, forget, redo or a bare command. A statement may bring a `question` with it."""

    act: str
    clauses: Sequence[Clause]
    question: Sequence[Clause] = ()


def _ends_sentence(text: str, clause: Clause) -> bool:
    return bool(re.search(r"[.!]", text[clause.start : clause.end].rstrip()[-1:] + text[clause.end : clause.end + 1]))


def _may_ask(clause: Clause) -> bool:
    return clause.chance_of(*ASKING) > 0.1 and clause.type not in (*BARE_COMMANDS, "forget")


def _tells_nothing(clause: Clause) -> bool:
    return clause.chance_of(*ASKING, *BARE_COMMANDS) > 0.5 and len(words_of(clause.text)) <= 2 * LONGEST_SMALL_TALK


def _orders_forgetting(clause: Clause) -> bool:
    """ "Forget where I keep the key" names a fact just as a question would."""
    return clause.chance_of("forget") > 0.02 and bool(FORGETTING.match(clause.text))


def _kind_of_fragment(text: str) -> str | None:
    """ "*Jonas" corrects the last message, "with Meera" goes on with it, and "remind me to ring" is a plan."""
    found = FRAGMENT.fullmatch(text.strip())
    return found.lastgroup if found else None


def agrees(intent: Intent) -> bool:
    """Whether a request to forget only confirms the last one: "yes, forget it"."""
    named = [part for clause in intent.clauses for part in clause.parts if not is_pronoun(part.text)]
    return not named and words_of(intent.clauses[0].text)[:1] in (["yes"], ["yeah"], ["yep"])


def read_intent(reader: Reader, text: str) -> Intent:
    intent = intent_of(text, reader.read(text))
    if intent.act == "tell" and (question := as_a_question(text)) != text:
        clauses = reader.read(question)
        if any(_may_ask(clause) or (clause.parts and clause.chance_of(*ASKING) > 0.1) for clause in clauses):
            return Intent("ask", clauses, clauses)
    if intent.act == "tell" and addresses_us(text) and all(map(_tells_nothing, intent.clauses)):
        # Kept as a note, a question that was not understood would later be quoted as an answer.
        return Intent("why" if any(one.chance_of("why") > 0.6 for one in intent.clauses) else "chat", intent.clauses)
    return intent


def intent_of(text: str, clauses: Sequence[Clause]) -> Intent:
    if len(text) > LONGEST_CHAT or text.strip().count("\n") >= MOST_COMMAND_LINES:
        return Intent("page", clauses)
    bare = text.strip(" /.!?\n")
    if fixed := FIXED_WORDS.get(bare.lower()):
        return Intent(fixed, clauses)
    if REDO.fullmatch(bare):
        return Intent("redo", clauses)
    if len(clauses) == 1 and text.rstrip().endswith("?") and _may_ask(clauses[0]):
        clauses = [replace(clauses[0], type=max(labels.QUESTIONS, key=clauses[0].chance_of))]
    if len(clauses) == 1 and (kind := _kind_of_fragment(text)):
        clauses = [replace(clauses[0], type=kind, types=certain(kind, labels.CLAUSE_TYPES))]
    clauses = [replace(clause, type="forget") if _orders_forgetting(clause) else clause for clause in clauses]
    surely_asks = any(clause.chance_of(*ASKING) > SURELY_ASKS for clause in clauses) and not plainly_tells(text)
    if not plainly_asks(text) and not surely_asks:
        clauses = [replace(clause, type="note") if clause.type in ASKING else clause for clause in clauses]
    kinds = {clause.type for clause in clauses}
    if "forget" in kinds:
        return Intent("forget", clauses)
    if kinds & set(labels.QUESTIONS):
        telling = (*STATEMENTS, "fix", "more")
        told = [
            clause for clause in clauses if clause.type in telling and clause.parts and _ends_sentence(text, clause)
        ]
        question = [clause for clause in clauses if clause not in told]
        return Intent("tell", clauses, question) if told else Intent("ask", clauses, question)
    commands = [clause for clause in clauses if clause.type in BARE_COMMANDS]
    if commands and kinds <= {*BARE_COMMANDS, "note"}:
        command = max(commands, key=lambda clause: clause.type != "chat")
        sure = command.chance_of(*BARE_COMMANDS if command.type == "chat" else [command.type]) > 0.7
        if sure and len(words_of(text)) <= LONGEST_SMALL_TALK and (command.type != "chat" or "note" not in kinds):
            return Intent(command.type, clauses)
    return Intent("tell", clauses)
