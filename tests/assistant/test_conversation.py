def test_two_people_with_one_name_are_asked_about(chat):
    chat("I had lunch with Sam Ortiz on Monday")
    chat("I had lunch with Sam Whitaker on Wednesday")
    assert chat("when did I have lunch with Sam?").text == "Which Sam do you mean: Sam Ortiz or Sam Whitaker?"
    assert chat("Ortiz").answer == {"dates": ["2025-03-10"]}


def test_a_merge_joins_two_names(chat):
    chat("I played tennis with Jon on Monday")
    chat("I played tennis with Jonathan on Wednesday")
    chat("Jon and Jonathan are the same person")
    assert chat("how many times did I play tennis with Jonathan?").answer == {"number": 2}


def test_a_repair_lasts(chat):
    for day in "Monday", "Tuesday", "Thursday":
        chat(f"I went for a run on {day}")
    assert chat("how many times did I go running?").answer == {"number": 3}
    assert chat("don't count the one on Tuesday").answer == {"number": 2}
    chat("I had lunch with Ana")
    assert chat("how many runs have I done this month?").answer == {"number": 2}


def test_a_teaching_links_a_name(chat):
    chat("I had dinner at Zorblax with Ana on Monday")
    chat("I had dinner at Quill with Tom on Tuesday")
    chat("Zorblax is a Peruvian restaurant")
    reply = chat("who did I go to the Peruvian restaurant with?")
    assert reply.answer == {"values": ["Ana"]}
    assert (reply.paths[0][0].source.name, reply.paths[0][0].world) == ("Peruvian restaurant", False)


def test_a_friend_called_paris_is_not_in_france(chat):
    chat("I had coffee with Paris yesterday")
    assert chat("have I been to France?").answer == {"yes": False}
    chat("I flew to Paris on 3 March")
    assert chat("have I been to France?").answer == {"yes": True}


def test_currencies_are_kept_apart_and_units_converted(chat):
    chat("I had lunch on Monday and paid £10")
    chat("I had lunch on Tuesday and paid €20")
    chat("I ran 5 km on Monday")
    chat("I ran 2 miles on Wednesday")
    assert chat("how much have I spent on lunch in total?").answer == {"values": ["£10", "€20"]}
    assert chat("how many km have I run in total?").answer == {"number": 8.22}


def test_what_was_never_said_is_unknown_and_the_nearest_memory_is_shown(chat):
    chat("ramen at Kizuki with Jon last night")
    chat("where did I eat with Jon?")
    reply = chat("how much was it?")
    assert (reply.answer, reply.text) == ({"unknown": True}, "You didn't say. All I have is:")
    assert [item.said for item in reply.evidence] == chat.entries()


def test_a_no_says_what_it_means(chat):
    chat("I had lunch with Ana")
    assert chat("have I ever been skiing?").text == "No, not in what you told me."


def test_why_shows_weights_and_the_candidates_that_lost(chat):
    chat("I had lunch with Ana at Nopa on Monday")
    chat("I had lunch with Tom at Zuni on Tuesday")
    chat("where did I have lunch with Ana?")
    reply = chat("why?")
    used, passed_over = reply.text.split("Passed over:")
    assert ("Nopa" in used, "Zuni" in passed_over, reply.weighted) == (True, True, True)


def test_a_recap_lists_the_days_asked_about(chat):
    chat("I went hiking with Ana on Saturday")
    chat("I baked a cake on Sunday")
    chat("I had lunch with Tom on Tuesday")
    assert [item.said for item in chat("what did I do last weekend?").evidence] == chat.entries()[:2]


def test_a_total_is_not_none_where_a_note_holds_the_words(chat):
    chat("/note steps:: 8805")
    reply = chat("how many steps did I do?")
    assert (reply.answer != {"number": 0}, [item.said for item in reply.evidence]) == (True, ["steps:: 8805"])
