import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.both_databases


@pytest.fixture
def user(location):
    def run(*arguments):
        command = [sys.executable, "-m", "memwalk", "user", *arguments, "--db", str(location)]
        done = subprocess.run(command, capture_output=True, text=True, input="yes\n", check=False)
        return (done.stdout + done.stderr).strip()

    return run


def caller(server, token):
    def call(method, path, **options):
        return server.client.request(method, path, headers={"Authorization": f"Bearer {token}"}, **options)

    return call


def say(call, text):
    return call("POST", "/api/messages", json={"say": text, "at": "2025-03-14T12:00:00Z"}).json()


def test_two_people_who_know_a_jon_never_see_each_others_words(server, user):
    ana, ben = (caller(server, user("add", name)) for name in ("ana", "ben"))
    secret = say(ana, "I had lunch with my brother Jon Zebulon at Zebulon's")
    say(ana, "Jon's door code is Zebulon9"), say(ana, "I'm going to Zebulon's with Jon next Friday")
    ana("POST", "/api/imports?name=zebulon.csv", content="date,text\n2024-03-14,I swam at Zebulon Lido with Jon\n")
    say(ben, "I had lunch with Jon at Nopa")
    before, memory = ana("GET", "/api/export/jsonl").text, secret["memories"][0]["id"]
    assert before.count("Zebulon") >= 4

    asked = ["where did I have lunch with Jon?", "why", "who is my brother?", "what is Jon's door code?", "/find Jon"]
    seen = [json.dumps(say(ben, text)) for text in [*asked, "tell me about Jon", "forget the swim with Jon", "no"]]
    views = ["memories", "memories?words=Jon", "memories?name=Jon", f"memories?id={memory}", "profile?name=Jon"]
    views += [f"names?kind={kind}" for kind in ("people", "places", "things")] + ["imports"]
    views += [f"reviews/{kind}" for kind in ("recap?period=2025", "onthisday", "upcoming", "unseen")]
    views += [f"export/{form}" for form in ("jsonl", "markdown", "csv", "graphml")]
    seen += [ben("GET", f"/api/{view}").raise_for_status().text for view in views]
    changes = [
        ("greeting", None),
        ("corrections/part", {"memory": memory, "role": "place", "new": "Zuni"}),
        ("corrections/day", {"memory": memory, "day": "2020-01-01"}),
        ("undo", {"entry": secret["entry"]}),
        ("forget", {"memories": [memory], "confirm": True}),
        ("forget", {"name": "Jon", "confirm": True}),
    ]
    seen += [ben("POST", f"/api/{path}", json=body).raise_for_status().text for path, body in changes]
    seen += [ben("DELETE", "/api/imports/1").text]
    seen += [ben("POST", "/webhooks/rest/webhook", json={"sender": "ana", "message": "/find Jon"}).text]
    assert json.loads(seen[0])["answer"] == {"values": ["Nopa"]}
    assert [text for text in seen if "zebulon" in text.lower()] == []
    assert ana("GET", "/api/export/jsonl").text == before


def test_a_conversation_alternates_between_two_servers(serve, user):
    token = user("add", "ana")
    one, other = caller(serve(), token), caller(serve(), token)
    say(one, "I had lunch with Jon at Nopa yesterday")
    assert say(other, "when did I have lunch at Nopa?")["answer"] == {"dates": ["2025-03-13"]}
    assert say(one, "who with?")["answer"] == {"values": ["Jon"]}
    assert say(other, "no, it was with Ana")["act"] == "corrected"
    assert say(one, "who did I have lunch with at Nopa?")["answer"] == {"values": ["Ana"]}
    assert [say(other, "forget the lunch at Nopa")["act"], say(one, "yes")["act"]] == ["confirm", "forgot"]


def test_rotating_and_removing_shut_a_token_out(server, user):
    first = caller(server, user("add", "Ana"))
    say(first, "I swam with Jon")
    assert ("already" in user("add", "ana"), user("list")) == (True, "ana  1 entries\nme  0 entries")
    second = caller(server, user("rotate", "ana"))
    assert [call("GET", "/api/memories").status_code for call in (first, second)] == [401, 200]
    assert (user("remove", "ana").endswith("Removed."), second("GET", "/api/memories").status_code) == (True, 401)
    assert "no user called ana" in user("rotate", "ana")
    assert caller(server, user("add", "ana"))("GET", "/api/memories").json()["memories"] == []
