"""Reads amounts: "$31", "4 miles", "1h30", "1.5 lakh", "two dozen eggs"."""

import re

from assistant.language.numbers import with_digits
from memory_store.quantities import Quantity, Unit
from memory_store.words import stem

# Each row: the dimension, the size in that dimension's base unit, and the spellings, of which the first is shown.
MEASURES = (
    ("length", 1000, "km kms kilometre kilometer"),
    ("length", 1609.344, "miles mi miler"),
    ("length", 1, "metres m meter"),
    ("length", 0.01, "cm centimetre centimeter"),
    ("length", 0.001, "mm millimetre millimeter"),
    ("length", 0.9144, "yards yd yds"),
    ("length", 0.3048, "feet ft foot"),
    ("length", 0.0254, "inches"),
    ("mass", 1, "kg kgs kilo kilogram"),
    ("mass", 0.001, "g gram"),
    ("mass", 0.45359237, "lb lbs"),
    ("mass", 0.028349523125, "oz ounce"),
    ("mass", 6.35029318, "stone st"),
    ("time", 1, "seconds s sec"),
    ("time", 60, "minutes min"),
    ("time", 3600, "hours h hr hrs"),
    ("time", 86400, "days night"),
    ("time", 604800, "weeks wk wks"),
    ("time", 2629800, "months"),
    ("time", 31557600, "years yr yrs"),
    ("volume", 1, "litres l liter"),
    ("volume", 0.001, "ml"),
    ("volume", 3.785411784, "gallons gal"),
)
CURRENCIES = (
    "$ dollar buck usd cad aud nzd sgd", "£ pound quid gbp", "€ euro eur", "₹ rs rupee inr", "¥ yen yuan jpy rmb",
    "₦ naira", "₱ peso php", "₩ won", "₺ lira tl", "฿ baht", "₫ dong vnd", "₵ cedi ghs", "৳ taka tk", "R rand",
    "kr kronor kroner krona sek nok dkk", "CHF franc", "zł zloty złoty pln", "Kč czk koruna crown", "AED dirham dhs",
    "RM ringgit", "Rp rupiah", "KSh shilling bob kes", "reais", "soles", "lei", "forint huf", "riyal sar qar",
)  # fmt: skip
UNITS = {
    stem(spelling.lower()): Unit(row.split()[0], dimension, size)
    for dimension, size, row in (*MEASURES, *(("money", 1, row) for row in CURRENCIES))
    for spelling in row.split()
}
NO_UNIT = Unit("", "number", 1)
TOKEN = re.compile(r"\d+(?:[.,:]\d+|[ \u00a0]\d{3}\b)*|[^\W\d_]+|[$£€₹¥₦₱₩₺฿₫₵৳%]")
SCORE = re.compile(r"\d ?(?:[-–/]|to|over|x) ?\d")
WEIGHING = re.compile(r"\b(?:weigh\w*|scales?|pounds? of|lost|gained|lift\w*|bench\w*|squat\w*|oz|ounces?)\b", re.I)
MOVING = frozenset(("run", "walk", "hike", "cycle", "swim", "ski", "drive", "boat"))


def read_number(digits: str) -> float:
    """Three digits after a comma are thousands and other counts decimals: "1,200", "12,50", "1.200,50"."""
    *groups, last = re.split(r"[.,]", re.sub(r"\s", "", digits))
    thousands = len(last) == 3 and groups != ["0"] and (digits[-4:-3] == "," or digits.count(".") > 1 or last == "000")
    return float("".join([*groups, last])) if thousands or not groups else float(f"{''.join(groups)}.{last}")


def unit_named(word: str) -> Unit | None:
    return UNITS.get(stem(word.lower()))


def _clock_time(digits: str, topic: str) -> Quantity:
    """Minutes and seconds for 24:30, with hours too for 1:52:10; 3:45 for a race is hours and minutes."""
    fields = [read_number(field) for field in digits.split(":")]
    if len(fields) == 2 and fields[0] < 7 and topic in MOVING:
        fields.append(0)
    seconds = sum(value * 60**n for n, value in enumerate(reversed(fields[-3:])))
    return Quantity(seconds / 60, UNITS["min"])


def read_amount(text: str, topic: str = "", clause: str = "") -> Quantity | None:
    """The clause and its topic tell a 5k run from a 5k rent, and pounds of flour from pounds sterling."""
    plain = with_digits(text)
    if (lone := re.fullmatch(r"(?:an? )?([a-z]+[^s])", plain)) and unit_named(lone[1]):
        plain = f"1 {lone[1]}"
    tokens = TOKEN.findall(plain)
    numbers = [at for at, token in enumerate(tokens) if token[0].isdecimal()]
    if not numbers or SCORE.search(plain) or len(plain) > 80:
        return None
    at = numbers[0]
    if ":" in tokens[at]:
        return _clock_time(tokens[at], topic)
    value, before, after = read_number(tokens[at]), tokens[:at], tokens[at + 1 :]
    currency = next((unit for unit in map(unit_named, before) if unit and unit.dimension == "money"), None)
    if after[:1] == ["k"]:
        if topic in MOVING and not currency and len(after) == 1:
            return Quantity(value, UNITS["km"])
        value, after = value * 1000, after[1:]
    word = after[0] if after and not after[0][0].isdecimal() else ""
    unit = currency or unit_named(word) or (Unit(word, "count", 1) if word else NO_UNIT)
    if stem(word) == "pound" and (topic in ("measure", "fish", "gym", "birth") or WEIGHING.search(clause)):
        unit = UNITS["lb"]
    return Quantity(value + _remainder(unit, after[1:]), unit)


def _remainder(unit: Unit, tokens: list[str]) -> float:
    """What follows the first unit, in that unit: the 30 of "1h30", the "4 oz" of "7 lb 4 oz"."""
    tokens = [token for token in tokens if token != "and"]
    if not tokens or not tokens[0].isdecimal():
        return 0
    word = tokens[1] if len(tokens) > 1 else ""
    smaller = UNITS["lb"] if stem(word) == "pound" else unit_named(word)
    if unit.dimension == "time" and word in ("", "m"):
        return int(tokens[0]) / 60
    if unit.dimension == "money":
        return int(tokens[0]) / 100 * (word in ("", "cents", "p", "pence"))
    return int(tokens[0]) * smaller.size / unit.size if smaller and smaller.dimension == unit.dimension else 0
