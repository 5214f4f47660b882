"""Much of a pasted page only reads like an event: fields, headings, open tasks, scraps and other people's stories."""

import re
from functools import lru_cache

from assistant.language.reading import Clause
from memory_store.words import words_of

LONGEST_CHAT, LONGEST_LOOK_BACK = 400, 200
FIELD_OR_TASK = re.compile(r"[ \t]*(?:[\w-]{1,40}::|[-*] \[[^xX]\]|\*\*[\w ]{1,20}\*\*$)", re.M)
FRONT_MATTER = re.compile(r"\s*---\r?\n.{0,5000}?\n---", re.S)
SPEECH = re.compile(r"[“\"][^“”\"]{0,600}[”\"]|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w)){0,600}['’]")
SPOKEN = re.compile(r"[“\"].*|(?<!\w)['‘].*")
WRITER = re.compile(r"\b(?:i|we|me|my|our|us)\b", re.I)
OTHERS = re.compile(r"\b(?:he|she|him|her|his|herself|himself|said)\b", re.I)


@lru_cache(maxsize=1)
def _is_story(text: str) -> bool:
    narration = SPEECH.sub(" ", text)
    return len(OTHERS.findall(narration)) > 4 + 2 * len(WRITER.findall(narration))


def tells_no_event(text: str, clause: Clause) -> bool:
    earliest = max(clause.start - LONGEST_LOOK_BACK, 0)
    if FIELD_OR_TASK.match(text, text.rfind("\n", earliest, clause.start) + 1 or earliest):
        return True
    if (front := FRONT_MATTER.match(text)) and clause.start < front.end():
        return True
    if len(text) <= LONGEST_CHAT or (clause.named("when") and not _is_story(text)):
        return False
    is_scrap = len(words_of(clause.text)) < 3 and not clause.named("do")
    return is_scrap or (_is_story(text) and not WRITER.search(SPOKEN.sub("", clause.text)))
