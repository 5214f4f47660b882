import pytest


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("can you wake me at 6?", "can't send reminders"),
        ("will you actually remind me?", "can't send reminders"),
        ("order me a pizza for tonight", "can't book, buy or send"),
        ("should we take the train tomorrow?", "can't give advice"),
        ("Is it ok to drink with antibiotics?", "can't give advice"),
        ("c'était avec qui la raclette?", "in English"),
        ("are you sure about that?", ""),
        ("cheers!", "You're welcome"),
    ],
)
def test_what_is_said_to_the_assistant_is_not_kept_as_a_memory(chat, text, said):
    assert said in chat(text).text
    assert chat.entries() == []


def test_a_reminder_is_kept_as_a_plan_with_no_promise_to_send_it(chat):
    reply = chat("remind me to renew the licence on 20 March")
    assert reply.saved and "can't send reminders" in reply.text


@pytest.mark.parametrize(
    "text", ["Ines asked if I could book a table", "I should really swim more", "what a fine swim that was at the lido"]
)
def test_statements_that_resemble_requests_are_kept(chat, text):
    assert chat(text).saved


def test_remind_me_still_asks(chat):
    chat("had lunch with Ines at Nopa")
    assert chat("can you remind me where I had lunch with Ines?").answer == {"values": ["Nopa"]}
