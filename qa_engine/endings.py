"""What no longer holds, because a later memory ends it in passing: a debt repaid, a tablet stopped, a car sold."""

import re
from collections.abc import Iterator, Sequence

from memory_store.graph import Memory
from memory_store.roles import PERSON_ROLES
from memory_store.store import Store
from memory_store.words import DETERMINERS, stems_of, words_of
from qa_engine.query import Probe
from qa_engine.slots import Slot

OWED_TO_ME = re.compile(
    r"\b(?:owes?|owed|owing|pay) (?:me|us)\b|(?:^|\b(?:i|we)(?:['’]ve)? )(?:len[dt]|loaned) (?!me\b|us\b)", re.I
)
OWED_BY_ME = re.compile(
    r"\b(?:i|we) (?:still |now )?(?:owe|borrow|borrowed|pay \w+ back)\b|\b(?:lent|loaned) (?:me|us)\b", re.I
)
REPAYING = re.compile(r"\b(?:paid|repaid|settled|square|(?:gave|given|sent|got)\b.* back|transferred|returned)\b", re.I)
STOPPING = r"\b(?:stopped(?: taking)?|c[ao]me off|taken (?:me )?off|g[ai]ven? up|quit|sold|got rid of|no longer \w+)"
DOSE = re.compile(r"\d ?(?:mg|mcg|ml|units)\b", re.I)
KEEPING = ("kept-in", "put")
STOPPABLE, MOST_SOUGHT = ("medicine", "owns", "schedule", "likes"), 50


def _direction(text: str) -> int:
    return bool(OWED_TO_ME.search(text)) - bool(OWED_BY_ME.search(text))


def _later(store: Store, memory: Memory, words: str) -> list[Memory]:
    found = store.memories.get(store.containing(words, limit=MOST_SOUGHT))
    later = (one for one in found if (one.days.first, one.id) > (memory.days.first, memory.id))
    return [one for one in later if one.status in ("did", "other", "fact", "not")]


def _total(memories: Sequence[Memory]) -> float:
    return sum(part.quantity.value for one in memories for part in one.parts if part.quantity and part.role == "amount")


def _is_repaid(store: Store, loan: Memory) -> bool:
    """By payments that reach its amount, or by one that names no amount."""
    later = [one for name in loan.named(*PERSON_ROLES)[:1] for one in _later(store, loan, name)]
    payments = [one for one in later if one.status != "not" and REPAYING.search(one.text)]
    return bool(payments) and (not _total(payments) or _total(payments) >= _total([loan]))


def _debts(store: Store, probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    """What is owed the other way is never meant. "How much" is left to the module that subtracts."""
    wanted = _direction(" ".join(probe.words))
    asks_if_owing = {"owe", "owes"} & set(probe.words) and "how" not in probe.words
    for slot in slots if wanted else ():
        direction = _direction(slot.memory.text)
        is_payment = not direction and REPAYING.search(slot.memory.text)
        if wanted * direction < 0 or (asks_if_owing and (is_payment or _is_repaid(store, slot.memory))):
            yield slot
        elif is_payment and {"full", "fully"} & set(probe.words):
            told = store.memories.get(
                store.containing(" ".join(slot.memory.named(*PERSON_ROLES)[:1]), limit=MOST_SOUGHT)
            )
            yield from [slot] * any(_direction(one.text) == wanted and not _is_repaid(store, one) for one in told)


def _is_stopped(store: Store, fact: Memory) -> bool:
    for name in (words[0] for text in fact.named("value", "thing") if (words := words_of(text))):
        stopping = re.compile(rf"{STOPPING} (?:the |my |our )?{re.escape(name)}\b")
        if any(
            one.named("who") == fact.named("who") and stopping.search(" ".join(words_of(one.text)))
            for one in _later(store, fact, name)
        ):
            return True
    return False


def _is_moved(store: Store, memory: Memory) -> bool:
    """ "The shed key" is "the spare key for the shed", but "the key" need not be."""
    things = [set(stems_of(text)) for text in memory.named("thing")]
    words = {word for text in memory.named("thing") for word in words_of(text)} - DETERMINERS
    later = (one for word in words for one in _later(store, memory, word) if one.topic in KEEPING)
    moves = (one for one in later if one.status != "not" and one.named("place", "value"))
    moved = [
        set(stems_of(text)) for one in moves if one.named("who") == memory.named("who") for text in one.named("thing")
    ]
    return bool(things) and all(any(len(other) > 1 and other <= thing for other in moved) for thing in things)


def _has_new_dose(store: Store, memory: Memory) -> bool:
    later = (one for name in memory.named("value", "thing") if name.isalpha() for one in _later(store, memory, name))
    return any(
        DOSE.search(one.text) for one in later if one.status != "not" and one.named("who") == memory.named("who")
    )


def _is_over(store: Store, probe: Probe, memory: Memory) -> bool:
    if memory.topic in KEEPING:
        return _is_moved(store, memory)
    if "dose" in probe.words and DOSE.search(memory.text) and _has_new_dose(store, memory):
        return True
    if memory.topic not in STOPPABLE:
        return False
    return _is_stopped(store, memory) if memory.status == "fact" else bool(re.search(STOPPING, memory.text.lower()))


def ended(store: Store, probe: Probe, slots: Sequence[Slot]) -> Iterator[Slot]:
    yield from _debts(store, probe, slots)
    if not probe.looks_back and not probe.days and not {"have", "has"} & set(probe.words[:3]):
        yield from (slot for slot in slots[:MOST_SOUGHT] if _is_over(store, probe, slot.memory))
