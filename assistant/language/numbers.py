"""Rewrites numbers that are spelt out as digits: "twenty-first" is "21th", "two and a half" is "2.5"."""

import re

SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
CARDINALS = {word: value for value, word in enumerate(SMALL)} | {word: 20 + 10 * n for n, word in enumerate(TENS)}
ORDINALS = {f"{word.replace('ty', 'tie')}th": value for word, value in CARDINALS.items()} | {
    "first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12,
}  # fmt: skip
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 1e3,
    "grand": 1e3,
    "lakh": 1e5,
    "lakhs": 1e5,
    "million": 1e6,
    "crore": 1e7,
}
VALUES = CARDINALS | ORDINALS

_WORD = "|".join(sorted([*VALUES, *SCALES], key=len, reverse=True))
_SCALE = "|".join(SCALES)
_START = rf"(?:a |\d+(?:\.\d+)? ?)(?:{_SCALE})|(?:{_WORD})"
SPELT = re.compile(rf"(?<![\w.])(?:{_START})(?:(?:(?<=hundred|housand) and)?[ -](?:{_WORD}))*\b")


def _digits(found: re.Match[str]) -> str:
    words = re.findall(r"[a-z]+|[\d.]+", found[0])
    total = group = 0.0
    for word in words:
        if scale := SCALES.get(word):
            group = (group or 1) * scale
            if scale >= 1000:
                total, group = total + group, 0
        elif word in VALUES:
            # "two fifty" is 250, where "fifty two" is 52.
            joined = group % 100 == 0 or (group % 10 == 0 and group % 100 >= 20 and VALUES[word] < 10)
            group = group + VALUES[word] if joined else group * 100 + VALUES[word]
        elif word[0].isdigit():
            group = float(word)
    return f"{total + group:.12g}" + "th" * (words[-1] in ORDINALS)


def with_digits(text: str) -> str:
    text = SPELT.sub(_digits, text.lower())
    text = re.sub(r"\b(?:a )?couple(?: of)?\b", "2", text)
    text = re.sub(r"(\d+) point (\d+)", r"\1.\2", text)
    text = re.sub(r"(\d+)(?: and a half| ?½)", r"\1.5", text)
    text = re.sub(r"\b(?:an?|1) (\w+) and a half\b", r"1.5 \1", text)
    return re.sub(r"\b(?:a )?half(?: an?)?\b(?= (?:hour|mile|k|lit|pound|day))", "0.5", text)
