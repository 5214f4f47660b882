"""Whether a message asks, tells or orders, where its words settle that and its punctuation is missing."""

import re

LONGEST_BARE_QUESTION = 120
OPENS_A_QUESTION = re.compile(
    r"(?:(?:wh(?:at|o|ere|en)|how)(?:['’]?s|['’]d| (?:is|was|are|were|did|do|does|have|has))|which|what time"
    r"|how (?:many|much|long|often|far|old)|does|has|is|are|am i|(?:did|do|have|was|were) (?:i|we)) ",
    re.I,
)
FORGETTING = re.compile(r"(?:\W*(?:please|pls|actually|just|can|could|you)\b)*\W*(?:forget|delete|erase|wipe)\b", re.I)
QUESTION_WORD = re.compile(
    r"\b(?:wh(?:o|at(?! an? )|en|ere|ich|y|ose)s?|how)\b|^\W*(?:did|do|have|was|is|tell|list)\b", re.I
)
TO_US = re.compile(r"^(?:\w+,? )?(?:(?:can|could|will|would|are|do|did) (?:you|u)|what\W?s (?:this|that))\b", re.I)
OPENS_A_STATEMENT = re.compile(
    r"\s*(?:i|we|what an?)(?:['’](?:m|ve|re))? (?!wonder|want|need|would|forg|can|don|ever)", re.I
)


def addresses_us(text: str) -> bool:
    """Whether it has the form of a question or request, whatever it is about."""
    return text.rstrip().endswith("?") or as_a_question(text) != text or bool(TO_US.search(text))


def plainly_asks(text: str) -> bool:
    return "?" in text or bool(QUESTION_WORD.search(text))


def plainly_tells(text: str) -> bool:
    return bool(OPENS_A_STATEMENT.match(text)) and text.rstrip()[-1].isalnum() and not plainly_asks(text)


def as_a_question(text: str) -> str:
    """ "Does Ana still drive" asks, with or without its question mark. The words keep their places."""
    is_bare = len(text) < LONGEST_BARE_QUESTION and not re.search(r"[?!,\n]|\. ", text)
    return text.rstrip(" .") + "?" if is_bare and OPENS_A_QUESTION.match(text.lstrip()) else text
