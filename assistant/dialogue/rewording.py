"""Says a message in the way that the tagger knows best, where a few words settle what is meant."""

import re

LONGEST_BARE_QUESTION = 120
OPENS_A_QUESTION = re.compile(
    r"(?:(?:wh(?:at|o|ere|en)|how)(?:['’]?s|['’]d| (?:is|was|are|were|did|do|does|have|has))|which"
    r"|how (?:many|much|long|often|far|old)|does|has|is|are|am i|(?:did|do|have|was|were) (?:i|we)) ",
    re.I,
)
TIME_BETWEEN = re.compile(r"(how (?:many \w+|long)) (?:after|before) (.+?) (?:did|was|were) (.+)", re.I)


def as_a_question(text: str) -> str:
    """ "Does Ana still drive" asks, with or without its question mark. The words keep their places."""
    is_bare = len(text) < LONGEST_BARE_QUESTION and not re.search(r"[?!,\n]|\. ", text)
    return text.rstrip(" .") + "?" if is_bare and OPENS_A_QUESTION.match(text.lstrip()) else text


def as_time_between(question: str) -> str | None:
    found = TIME_BETWEEN.match(question)
    return f"{found[1]} between {found[2]} and when {found[3]}" if found else None
