import pytest

from assistant import maintenance


def test_it_quotes_and_asks_and_only_a_yes_goes_ahead(chat):
    chat("I had dinner with Lucan at Vesper")
    reply = chat("Forget the dinner with Lucan")
    assert reply.act == "confirm"
    assert "dinner with Lucan at Vesper" in reply.text
    chat("no")
    assert chat("yes").act == "chat"
    assert chat.entries() == ["I had dinner with Lucan at Vesper"]


def test_another_message_cancels_the_question_and_is_handled_as_new(chat):
    chat("I had dinner with Lucan at Vesper")
    chat("Forget the dinner with Lucan")
    assert chat("I went swimming today").act == "saved"
    chat("yes")
    assert len(chat.entries()) == 2


def test_the_words_leave_every_file_with_their_repeats_and_corrections(chat):
    chat("On 3 March I had dinner with Zebulon at Quixotica")
    chat("I went swimming today")
    chat("On 3 March I had dinner with Zebulon at Quixotica")
    chat("Actually the dinner with Zebulon was at Wombatarium, not Quixotica")
    chat("where did I have dinner with Zebulon?")
    assert b"zebulon" in chat.bytes_on_disk()
    chat("Forget the dinner with Zebulon")
    assert chat("yes").act == "forgot"
    assert [word for word in (b"zebulon", b"quixot", b"wombat") if word in chat.bytes_on_disk()] == []
    assert "I went swimming today" in chat.entries()


def test_the_rest_of_the_entry_stays_and_keeps_its_day(chat):
    chat("ramen at Kizuki with Jon last night, then we saw Dune at the Cinerama")
    chat("forget the ramen at Kizuki")
    chat("yes")
    maintenance.rebuild(chat.store, chat.assistant.models, keep=True)
    assert chat.entries() == ["… then we saw Dune at the Cinerama"]
    assert chat("when did I see Dune?").answer == {"dates": ["2025-03-13"]}


def test_a_name_that_a_pronoun_stood_for_goes_too(chat):
    chat("I had coffee with Zebulon")
    chat("He works at Tesco")
    chat("Forget the coffee with Zebulon")
    chat("yes")
    assert b"zebulon" not in chat.bytes_on_disk()


def test_a_note_can_be_forgotten(chat):
    chat("I went swimming today")
    chat("everything feels so wobbly and grey lately")
    chat("I had lunch with Ana")
    chat("forget what I said about feeling wobbly")
    chat("yes")
    assert chat.entries() == ["I went swimming today", "I had lunch with Ana"]


def test_forgetting_keys_is_a_memory(chat):
    assert chat("I forgot my keys at the gym").act == "saved"
    assert chat("where did I leave my keys?").answer == {"values": ["gym"]}


def test_undo_after_forgetting_removes_nothing_else(chat):
    chat("I went swimming today")
    chat("I had dinner with Lucan at Vesper")
    chat("Forget the dinner with Lucan")
    assert chat("yes, forget it").act == "forgot"
    assert "final" in chat("undo").text
    assert chat.entries() == ["I went swimming today"]


@pytest.mark.parametrize(
    ("fact", "request_"),
    [
        ("The safe code is 90210", "delete the safe code"),
        ("I keep my passport in the piano", "Please forget where I keep my passport."),
    ],
)
def test_a_fact_can_be_forgotten(chat, fact, request_):
    chat(fact), chat("I went swimming today")
    assert chat(request_).act == "confirm"
    chat("yes")
    assert chat.entries() == ["I went swimming today"]
