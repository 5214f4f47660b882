import pytest

from assistant import exporting, maintenance
from assistant.conversation import LONGEST_MESSAGE

FILLER = (
    "Lorem ipsum dolor sit amet, consectetur adipiscing elit. Vestibulum eget Marcus tortor, quis Roma pulvinar nunc.\n"
    "## Tasks\n- [ ] Task 3 of the week\nstatus:: open\nwake-up:: 06:30\n"
    "training:: 15m\n- [ ] go swimming with Ana\n"
)


def test_the_reply_says_what_was_understood_and_for_which_day(chat):
    reply = chat("ramen at Kizuki with Jon last night")
    assert (reply.act, reply.saved) == ("saved", True)
    assert reply.text == "Saved for Thu 13 Mar: ramen at Kizuki with Jon."


@pytest.mark.parametrize("event", ["I flew to Rome", "we got married", "I saw Hamlet"])
@pytest.mark.parametrize("wording", ["{} on 3 March", "On 3/3 {}.", "In March {}"])
def test_a_past_event_with_a_calendar_date_is_no_plan_and_no_question(chat, event, wording):
    chat(wording.format(event))
    assert [(memory.status, memory.days.first.month, memory.days.first.year) for memory in chat.memories()] == [
        ("did", 3, 2025)
    ]


@pytest.mark.parametrize(
    "words", ["I went surfing", "I went hiking with Ana", "we played chess", "i saw Dune with Jon"]
)
def test_a_plain_statement_needs_no_full_stop(chat, words):
    assert (chat(words).saved, [(one.status, one.passage.end) for one in chat.memories()]) == (
        True,
        [("did", len(words))],
    )


def test_a_correction_moves_the_day_and_undo_moves_it_back(chat):
    chat("I had dinner with Jon at Nopa yesterday")
    assert chat("No, it was Tuesday").act == "corrected"
    assert chat("when did I have dinner with Jon?").answer == {"dates": ["2025-03-11"]}
    chat("undo")
    assert chat("when did I have dinner with Jon?").answer == {"dates": ["2025-03-13"]}
    chat("undo")
    assert chat.entries() == []


def test_an_addition_joins_the_episode_and_is_quoted(chat):
    chat("I had dinner with Jon at Nopa yesterday")
    chat("Ana came too")
    reply = chat("who did I have dinner with at Nopa?")
    assert reply.answer == {"values": ["Jon", "Ana"]}
    assert [item.said for item in reply.evidence] == chat.entries()


def test_a_feeling_is_kept_and_found_by_its_words(chat):
    feeling = "everything feels so wobbly and grey lately"
    assert chat(feeling).saved
    assert [item.said for item in chat("/find wobbly").evidence] == [feeling]
    assert feeling in [item.said for item in chat("what did I say about feeling wobbly?").evidence]


def test_small_talk_and_questions_are_not_saved(chat):
    replies = [chat("thanks, that's great"), chat("when did I last swim?")]
    assert not any(reply.saved for reply in replies)
    assert "saved nothing" in replies[0].text
    assert chat.entries() == []


@pytest.mark.parametrize("words", ["undo", "Forget the dinner with Jon", "No, it was Tuesday", "line one\n\nundo\nyes"])
def test_a_note_is_kept_whole_and_never_obeyed(chat, words):
    chat("I had dinner with Jon yesterday")
    assert chat(f"/note {words}").act == "saved"
    maintenance.rebuild(chat.store, chat.assistant.models, keep=True)
    assert chat.entries() == ["I had dinner with Jon yesterday", words]
    assert chat("when did I have dinner with Jon?").answer == {"dates": ["2025-03-13"]}


def test_a_note_counts_from_its_own_day(chat):
    chat("/note 2022-01-04: Yesterday I went swimming with Lisa.")
    chat("/note Monday meeting: all fine")
    assert chat.entries() == ["Yesterday I went swimming with Lisa.", "Monday meeting: all fine"]
    assert chat("when did I go swimming?").answer == {"dates": ["2022-01-03"]}


def test_markdown_marks_do_not_get_into_names(chat):
    chat("/note 2022-01-04: Had lunch with [[Lisa]] at **Nopa**\\.")
    assert [memory.named("with", "place") for memory in chat.memories()] == [["Lisa", "Nopa"]]


def test_a_pasted_story_is_not_the_writers_life(chat):
    chat("The miller walked to Hexham with his daughter. She bought a loaf, and he sold his mare to the Baron. " * 5)
    assert "did" not in {memory.status for memory in chat.memories()}


def test_filler_is_kept_and_yields_no_episode(chat):
    chat(FILLER)
    assert chat.entries() == [FILLER]
    assert {memory.status for memory in chat.memories()} <= {"note", "fact"}


def test_an_impossible_day_is_named_and_the_words_are_kept(chat):
    reply = chat("I went climbing with Mia on 31 February")
    assert "no such day as “31 February”" in reply.text
    assert chat("when did I go climbing?").answer == {"unknown": True}
    assert chat.entries() == ["I went climbing with Mia on 31 February"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * (LONGEST_MESSAGE + 1), "limit"), (" \n", "empty"), ("\ud800", "UTF-8")],
    ids=["long", "blank", "broken"],
)
def test_a_bad_message_is_refused_with_its_cause(chat, text, cause):
    reply = chat(text)
    assert (reply.act, cause in reply.text, chat.entries()) == ("error", True, [])


def test_a_rebuild_replays_edits_and_changes_nothing(chat):
    for text in (
        "I ran 5 km with Maria yesterday",
        "sorry, it was 6 km not 5",
        "She works at Tesco",
        "Kizuki is a ramen place",
    ):
        chat(text)
    before = list(exporting.as_json_lines(chat.store))
    rebuilt = maintenance.rebuild(chat.store, chat.assistant.models, keep=True)
    assert (rebuilt.entries, rebuilt.gone, rebuilt.new) == (4, [], [])
    assert list(exporting.as_json_lines(chat.store)) == before
    assert chat("how far did I run with Maria?").answer == {"number": 6}


@pytest.mark.parametrize("words", ["remind me to call mum tomorrow", "ich war gestern im Kino mit Anna"])
def test_what_might_be_a_memory_is_kept_and_changes_nothing(chat, words):
    assert (chat(words).text[:5], chat.entries()) == ("Saved", [words])


def test_the_whole_diary_is_not_erased_from_the_chat(chat):
    chat("I swam with Ana")
    assert "user remove" in chat("delete everything").text


def test_front_matter_headings_and_days_to_come_are_no_episodes(chat):
    chat("---\nsleep:\n  naps: 2\n---\n**Workout**\nToday I ate a mango.\nI have a checkup on 2025-06-02.")
    assert [memory.named("thing") for memory in chat.memories() if memory.status == "did"] == [["mango"]]


@pytest.mark.parametrize("opening", ["", "/note "])
def test_each_part_of_a_pasted_journal_lies_on_the_day_of_its_heading(chat, opening):
    chat(
        f"{opening}Monday 3rd March\nSwam at the lido.\n\n## 9 Mar 2025\nHad lunch at Nopa.\nBought a kettle yesterday."
    )
    assert [(memory.topic, memory.days.first.day) for memory in chat.memories()] == [
        ("swim", 3),
        ("buy", 8),
        ("meal", 9),
    ]


@pytest.mark.parametrize("code", ["Birch#77x", "tr0ub4dor&3", "Maple!2026"])
def test_a_password_is_kept_whole(chat, code):
    chat(f"my wifi password is {code}.")
    assert chat("what is my wifi password?").answer == {"values": [code]}


def test_when_and_what_time_are_answered_with_a_day_and_a_time(chat):
    chat("stats midterm mar 20 at 2pm in sid smith")
    chat("flew to Porto on TP 1331 at 11:45 yesterday")
    assert chat("when is my midterm").answer == {"dates": ["2025-03-20"]}
    assert chat("what time did I fly to Porto").answer == {"values": ["11:45"]}
    assert "midterm" in chat("have I got anything on on the 20th?").text
    assert chat("recap march").text.startswith("Looking back on March")
