"""Cases where a few words, or the graph, leave only one answer."""

import pytest

CASES = {
    "either": (
        ["I went hiking with Ana", "I went surfing with Ben", "I played chess with Ana", "I went surfing"],
        "how many times did I go either hiking or surfing?",
        {"number": 3},
    ),
    "straight after": (
        ["viewed a flat in Leith, then lunch at Nopa, then drinks at Zuni"],
        "where did I go straight after the flat viewing?",
        {"values": ["Nopa"]},
    ),
    "a trip told by its ends": (
        ["flew to Porto today", "bought a teapot", "flew home from Porto today", "slept in", "bought a kettle"],
        "what did I buy while I was in Porto?",
        {"values": ["teapot"]},
    ),
    "days after": (
        ["I moved to Leith today", "I swam", "I bought a sofa today"],
        "how many days after the move did I buy the sofa?",
        {"number": 2},
    ),
    "money and not litres": (
        ["bought 30 litres of diesel for £45", "bought 20 litres of diesel for £31"],
        "how much did I spend on diesel in total?",
        {"number": 76},
    ),
    "things and not occasions": (
        ["sold 4 jars today", "sold 3 jars to Ana"],
        "how many jars did I sell?",
        {"number": 7},
    ),
    "a whole list": (
        ["I'm allergic to peanuts, shellfish and penicillin"],
        "what am I allergic to?",
        {"values": ["peanuts", "shellfish", "penicillin"]},
    ),
    "the rest of a list": (
        ["I'm allergic to peanuts, shellfish and penicillin"],
        "what am I allergic to apart from peanuts?",
        {"values": ["shellfish", "penicillin"]},
    ),
    "a list with a misread member": (
        ["planted basil, sage, thyme and mint"],
        "what did I plant?",
        {"values": ["basil", "sage", "thyme", "mint"]},
    ),
    "one gift each": (["got flowers for mum and a card for dad"], "what did I get for dad?", {"values": ["card"]}),
    "a part of a list": (["bought milk, apples and a kettle"], "what fruit did I buy?", {"values": ["apples"]}),
    "a day told later": (["went for a 5k run", "the run was on 26 Feb"], "when did I run?", {"dates": ["2025-02-26"]}),
    "a counted list": (["my grandchildren are Ella, Max and Ruby"], "how many grandchildren do I have?", {"number": 3}),
    "a distance is no count": (["went for a 5k run", "did a 10k run"], "how many runs have I done?", {"number": 2}),
    "done is not due": (["finished the first draft of the deck"], "when is the deck due?", {"unknown": True}),
    "no countdown to the past": (
        ["ran 18k training for the marathon"],
        "how many days till the marathon?",
        {"unknown": True},
    ),
    "a genre and a kind": (
        ["heard Depeche Mode in concert", "heard Metallica in concert"],
        "which synth-pop band did I hear?",
        {"values": ["Depeche Mode"]},
    ),
    "a maker": (
        ["saw Jaws with Felix"],
        "name the director of the film that I saw with Felix",
        {"values": ["Steven Spielberg"]},
    ),
    "a polite opening": (
        ["watched Jaws with Bea at the Ritzy on 3 February"],
        "do you know when I watched Jaws with Bea at the Ritzy",
        {"dates": ["2025-02-03"]},
    ),
    "a known kind": (
        ["saw a heron at the lake", "saw a fox in the garden", "saw a robin in the garden"],
        "which birds have I seen?",
        {"values": ["heron", "robin"]},
    ),
    "another code": (["my bike lock code is 4471"], "what is the gate code?", {"unknown": True}),
    "another's fact": (["Ben's shoe size is 44"], "what is my shoe size?", {"unknown": True}),
    "a friend is no city": (["had coffee with my friend Florence"], "have I been to Florence?", {"yes": False}),
    "another surname": (["Sam Ortiz lives in Leith"], "where does Sam Whitaker live?", {"unknown": True}),
    "a typo in the question": (
        ["lunch with Priya at Nopa"],
        "where did I have lunch with Pirya?",
        {"values": ["Nopa"]},
    ),
    "a slip in a name": (
        ["went climbing with Philippa", "went climbing with Phillipa"],
        "how many times did I go climbing with Philippa?",
        {"number": 2},
    ),
    "a starred correction": (["went to a gig with Jonsa", "*Jonas"], "who was at the gig?", {"values": ["Jonas"]}),
    "a bare place": (["lunch with Jon at Nopa", "no, it was at Zuni"], "where did I have lunch?", {"values": ["Zuni"]}),
    "a bare number": (["my locker number is 214", "typo, 241"], "what is my locker number?", {"values": ["241"]}),
    "a fragment": (["had lunch at Nopa", "with Ana"], "who was at Nopa with me?", {"values": ["Ana"]}),
    "no question mark": (["Ana drives a Fiat"], "Does Ana still drive a Fiat", {"yes": True}),
    "a thing to do": (["need to renew my passport"], "did I renew my passport?", {"yes": False}),
    "after work": (["went to the gym after work today"], "when did I go to the gym?", {"dates": ["2025-03-01"]}),
    "she is not he": (
        ["had dinner with Maria", "played tennis with Peter", "went swimming with her today"],
        "who did I swim with?",
        {"values": ["Maria"]},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_one_answer(chat, name):
    told, question, answer = CASES[name]
    for day, words in enumerate(told, 1):
        chat(words, f"2025-03-{day:02}T20:00")
    assert chat(question).answer == answer


def test_clock_times_order_a_day(chat):
    chat("played tennis at 3pm"), chat("went swimming at 9am")
    assert [memory.topic for memory in chat.memories()] == ["swim", "play-sport"]
