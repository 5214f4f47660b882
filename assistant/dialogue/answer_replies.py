"""Words the engine's answer, with its walk, its evidence and what it passed over."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.dialogue import wording
from assistant.dialogue.charts import chart_for
from assistant.dialogue.quoting import evidence_for
from assistant.dialogue.reply import Edge, End, Reply
from assistant.dialogue.turn import Turn
from assistant.language.moods import QUESTION_WORD
from memory_store.graph import Memory
from qa_engine.attention import SURE
from qa_engine.calibration import TOTALS
from qa_engine.engine import Answer
from qa_engine.explanation import Step, explain
from qa_engine.modules import Match

MOST_NEAREST, MOST_RECAPPED, MOST_LOSERS = 3, 30, 5
NEAR_MISS, LEAST_BEARING = 0.15, 0.02
KIND_OF_ROLE = {"with": "person", "who": "person", "place": "place", "during": "place", "thing": "thing"}
UNKNOWN = {"unknown": True}


def paths_of(turn: Turn, answer: Answer) -> list[list[Edge]]:
    def end(node: Memory | str, step: Step) -> End:
        if isinstance(node, str):
            is_known = step.world and (node is step.source) == step.backward
            return End(node, "world" if is_known else KIND_OF_ROLE.get(step.relation, "value"))
        return End(wording.label(node, turn.today), "fact" if node.status == "fact" else "episode", node.id)

    def edge(step: Step) -> Edge:
        source, target = end(step.source, step), end(step.target, step)
        return Edge(source, step.relation, target, step.weight, step.backward, step.world)

    return [list(map(edge, path)) for path in explain(turn.models.lexicon, answer)]


def by_words(turn: Turn, answer: Answer, limit: int) -> list[Memory]:
    """Memories that hold the very words asked about, which finds what the tagger made nothing of."""
    probe = answer.attention.probe
    named = [part.text for part in probe.parts if part.role not in ("when", "except")]
    if not named and not probe.days:
        named = [max(zip(turn.models.lexicon.rarity(probe.words), probe.words, strict=True))[1]]
    return turn.store.memories.get(turn.store.containing(" ".join(named), probe.days, limit))


def passed_over(answer: Answer, least: float) -> list[Memory]:
    used = {match.memory.id for match in answer.matches}
    ranked = sorted(answer.attention.reached, key=lambda found: -found.bearing)
    return [found.memory for found in ranked if found.memory.id not in used and found.bearing > least][:MOST_NEAREST]


def distinct(memories: Sequence[Memory]) -> list[Memory]:
    return list({memory.id: memory for memory in memories}.values())


def unknown(turn: Turn, answer: Answer) -> Reply:
    matched = [match.memory for match in reversed(answer.matches)]
    near = distinct([*matched, *by_words(turn, answer, MOST_NEAREST), *passed_over(answer, LEAST_BEARING)])
    near = near or [found.memory for found in answer.attention.reached[:1]]
    if not near:
        text = "I don't know: you haven't told me anything like that."
    elif answer.operation == "count" and (sure := sum(found.fit > SURE for found in answer.attention.reached)) > 1:
        text = f"I can't give an exact count: {sure:,} memories clearly fit, and others might. The nearest are:"
    elif answer.confidence > NEAR_MISS:
        text = "I'm not sure, and I'd rather not guess. The nearest I have is:"
    else:
        text = "You didn't say. All I have is:" if matched else "I don't know. The nearest I have is:"
    return Reply(text, "answered", UNKNOWN, evidence_for(turn.store, near[:MOST_NEAREST]))


def recap(turn: Turn, answer: Answer) -> Reply:
    days = answer.attention.probe.days
    found = distinct([*(match.memory for match in answer.matches), *by_words(turn, answer, MOST_RECAPPED)])
    found = [memory for memory in found if not days or memory.days.overlaps(days)] or found
    if not found:
        return unknown(turn, answer)
    shown = sorted(found, key=lambda memory: memory.moment)[-MOST_RECAPPED:]
    opening = "Here is what I have:" if len(shown) == len(found) else f"Here are the latest {len(shown)}:"
    lines = [opening, *(f"• {wording.dated(memory, turn.today)}" for memory in shown)]
    value = {"values": list(dict.fromkeys(map(wording.short_name, shown)))}
    walked = replace(answer.result, used=tuple(Match(match.memory, match.weight) for match in answer.matches))
    paths = paths_of(turn, replace(answer, result=walked))
    return Reply("\n".join(lines), "answered", value, evidence_for(turn.store, shown), paths)


def reply_for(turn: Turn, answer: Answer) -> Reply:
    result = answer.result
    if not QUESTION_WORD.search(turn.text) and turn.models.lexicon.is_foreign(turn.text, is_terse=False):
        return Reply("I don't know: I understand questions only in English.", "answered", UNKNOWN)
    if answer.operation == "recap":
        return recap(turn, answer)
    # "None" would be a guess where a note that nothing was made of holds the very words.
    finds_none = answer.operation in TOTALS and not result.used
    if result.form == "unknown" or (finds_none and any(one.status == "note" for one in by_words(turn, answer, 1))):
        return unknown(turn, answer)
    used = [match.memory for match in result.used]
    used += [node.memory for match in result.used for node in match.nodes]
    used += [answer.attention.hop.origin] if answer.attention.hop and used else []
    text = wording.stated(result, turn.today) + "."
    near = passed_over(answer, NEAR_MISS) if answer.operation in TOTALS or not used else []
    if answer.operation in TOTALS:
        text = text if used else "None, in what you told me."
        near += [match.memory for match in answer.matches if match not in result.used]
    elif not used:
        used, near = near[:2], []
    evidence, nearest = evidence_for(turn.store, distinct(used)), evidence_for(turn.store, near)
    reply = Reply(text, "answered", result.as_json(), evidence, paths_of(turn, answer), nearest)
    return replace(reply, confidence=answer.confidence, chart=chart_for(answer))


def reasons_for(turn: Turn, answer: Answer) -> Reply:
    used = {match.memory.id for match in answer.result.used}
    chance = answer.attention.operations.get(answer.operation, 1)
    lines = [f"I ran the module “{answer.operation}” ({chance:.2f}) over {len(answer.attention.reached)} memories."]
    if answer.guess.form != "unknown":
        verdict = "" if used or answer.result == answer.guess else ", too low to give"
        lines.append(f"The likeliest answer had a chance of {answer.confidence:.2f}{verdict}.")
    winners = [found for found in answer.attention.reached if found.memory.id in used][:MOST_RECAPPED]
    losers = [found for found in answer.attention.reached if found.memory.id not in used][:MOST_LOSERS]
    for title, group in ("Used:", winners), ("Passed over:", losers):
        lines += [title] * bool(group) + [
            f"  {found.fit:.2f}  {wording.dated(found.memory, turn.today)}" for found in group
        ]
    return replace(reply_for(turn, answer), text="\n".join(lines), weighted=True)
