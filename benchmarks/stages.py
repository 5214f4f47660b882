"""Says at which stage a missed question was lost: the first one whose output already rules the answer out."""

from collections.abc import Sequence

from assistant.scripts.judge import judge, names
from assistant.scripts.replay import Played, Script
from memory_store.graph import Memory
from memory_store.store import Store
from qa_engine.engine import Answer
from qa_engine.modules import spell_days
from qa_engine.slots import window_of

STAGES = ("reading", "time", "names", "lookup", "walk", "module", "abstention")


def sources_of(store: Store, script: Script, played: Played) -> list[Memory]:
    said = {line.say for line in script.lines if line.id in played.line.evidence}
    with store.transaction():
        return store.memories.of_entries(entry.id for entry in store.journal.entries() if entry.text in said)


def _was_misread(played: Played, sources: Sequence[Memory]) -> bool:
    if not sources:
        return False
    parts = [part.text for memory in sources for part in memory.parts]
    values = (played.line.expect or {}).get("values", [])
    unmarked = any(not any(names(text, spellings) for text in parts) for spellings in values)
    return unmarked or all(memory.status == "note" for memory in sources)


def _was_mistimed(played: Played, sources: Sequence[Memory], answer: Answer) -> bool:
    dates = set((played.line.expect or {}).get("dates", ()))
    if dates and not dates <= {day for memory in sources for day in spell_days(memory.days)}:
        return True
    window = window_of(answer.attention.probe, None)
    return bool(sources) and not any(memory.days.overlaps(window) or memory.slot for memory in sources)


def stage_of(played: Played, sources: Sequence[Memory]) -> str:
    answer, expect = played.reply.reasoning, played.line.expect or {}
    if not answer:
        return "names" if played.reply.act == "clarify" else "reading"
    if expect.get("unknown") or judge(answer.guess.as_json(), expect) == "right":
        return "abstention"
    if _was_misread(played, sources):
        return "reading"
    if _was_mistimed(played, sources, answer):
        return "time"
    wanted = {memory.passage.entry_id for memory in sources if memory.status != "note"}
    sides = (side for side in (answer.attention, answer.anchor) if side)
    if not wanted & {found.memory.passage.entry_id for side in sides for found in side.reached}:
        return "lookup"
    used = {match.memory.passage.entry_id for match in answer.result.used or answer.matches}
    covers = used == wanted if answer.operation in ("count", "sum", "mean") else bool(used) and used <= wanted
    return "module" if covers else "walk"
