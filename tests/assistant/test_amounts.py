import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.language.amounts import read_amount


@pytest.mark.parametrize(
    ("text", "topic", "expected"),
    [
        ("$1,250.50", "buy", "$1,250.50"),
        ("12,50 €", "buy", "€12.50"),
        ("1.200,50 euros", "buy", "€1,200.50"),
        ("Rs 1,50,000", "pay", "₹150,000"),
        ("1.5 lakh", "pay", "150,000"),
        ("two hundred and fifty bucks", "pay", "$250"),
        ("twelve quid", "meal", "£12"),
        ("5k", "run", "5 km"),
        ("26k", "pay", "26,000"),
        ("$5k", "cycle", "$5,000"),
        ("an hour and a half", "yoga", "1.5 hours"),
        ("1h30", "run", "1.5 hours"),
        ("24:30", "run", "24.5 minutes"),
        ("7 pounds 8 ounces", "birth", "7.5 lb"),
        ("7 pounds", "coffee", "£7"),
        ("two dozen eggs", "buy", "24 eggs"),
        ("3-1", "play-sport", "None"),
        ("a fortune", "buy", "None"),
    ],
)
def test_amounts(text, topic, expected):
    assert str(read_amount(text, topic)) == expected


def test_units_convert_and_currencies_do_not():
    miles, km, pounds, euros = map(read_amount, ("10 miles", "1 km", "£1", "€1"))
    assert miles.to(km.unit) == pytest.approx(16.09344)
    assert not pounds.unit.converts_to(euros.unit)


@given(st.integers(0, 10**9), st.sampled_from(["${:,.2f}", "{:.2f} euros", "£{:,.2f}"]))
def test_money_reads_back(cents, spelling):
    assert read_amount(spelling.format(cents / 100)).value == cents / 100


@given(st.text() | st.text("0123456789.,: hkm$½", max_size=12), st.sampled_from(["run", "buy"]))
def test_any_text_gives_a_finite_amount_or_none(text, topic):
    amount = read_amount(text, topic)
    assert amount is None or math.isfinite(amount.value)
