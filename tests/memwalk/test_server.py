import json
import socket
import ssl
import subprocess
import sys

import httpx


def test_the_rest_channel_speaks_as_rasa_does_and_ignores_the_sender(server):
    def send(sender, message):
        said = {"sender": sender, "message": message, "metadata": {"at": "2025-03-14T02:00:00Z", "zone": "US/Pacific"}}
        return server.client.post("/webhooks/rest/webhook", json=said).json()

    assert "Thu 13 Mar" in send("ana", "I had lunch with Jon at Nopa")[0]["text"]
    text, custom = send("somebody else", "where did I have lunch with Jon?")
    assert text == {"recipient_id": "somebody else", "text": "Nopa."}
    assert custom["custom"]["answer"] == {"values": ["Nopa"]}
    assert [button["payload"] for button in send("ana", "forget the lunch with Jon")[0]["buttons"]] == ["Yes", "No"]


def test_every_route_but_the_parser_needs_a_token(server):
    paths = server.client.get("/openapi.json").json()["paths"]
    statuses = {
        path: server.client.request(
            method, path, json={"text": "hi"}, headers={"Authorization": "Bearer no"}
        ).status_code
        for path, methods in paths.items()
        for method in methods
    }
    assert {path for path, status in statuses.items() if status != 401} == {"/health", "/model/parse"}


def test_a_device_token_lasts_until_it_is_revoked_and_the_link_only_for_one_run(server):
    def status(token):
        return server.client.get("/api/memories", headers={"Authorization": f"Bearer {token}"}).status_code

    link, device = server.link.split("=")[1], server.client.post("/api/tokens").json()["token"]
    assert status(link) == 200
    server.stop()
    assert device.encode() not in server.db.read_bytes()
    server.start()
    assert (status(link), status(device)) == (401, 200)
    server.client.delete("/api/tokens/current", headers={"Authorization": f"Bearer {device}"})
    assert status(device) == 401


def test_the_guard(server):
    def status(**headers):
        return server.client.post("/api/messages", json={"say": "help"}, headers=headers).status_code

    assert [status(Host="rebound.example"), status(Origin="http://other.example"), status(Origin="null")] == [
        400,
        403,
        403,
    ]
    assert status(Origin=server.url) == 200
    assert server.client.post("/api/messages", content=b" " * 2_000_000).status_code == 413
    assert server.client.post("/api/messages", content=iter([b" " * 2_000_000])).status_code == 413
    guesses = [server.client.get("/api/memories", headers={"Authorization": "Bearer guess"}) for _ in range(70)]
    assert {guess.headers["Retry-After"] for guess in guesses if guess.status_code == 429} == {"60"}
    assert status() == 200


def test_bad_requests_name_their_cause_and_the_log_holds_no_words(server):
    assert "say" in server.client.post("/api/messages", json={"say": 3}).json()["detail"]
    assert "JSON" in server.client.post("/api/messages", content=b"{zebulon").json()["detail"]
    assert "time zone" in server.say("zebulon", zone="Mars/Olympus")["detail"]
    assert "before" in server.client.get("/api/memories?before=zebulon").json()["detail"]
    assert "changed nothing" in server.client.post("/api/forget", json={"memories": [7]}).json()["text"]
    server.say("I had lunch with Zebulon")
    assert len(server.client.get("/api/memories?words=zebulon").json()["memories"]) == 1
    assert server.stop().splitlines() == ["The link works until Ctrl-C stops the server."]


def test_a_message_sent_twice_counts_once(server):
    for text in "I swam with Ana", "I ran 5 km":
        server.say(text)
    assert [server.say("undo", id="one")["act"] for _ in range(2)] == ["corrected", "chat"]
    assert [json.loads(line)["say"] for line in server.client.get("/api/export/jsonl").iter_lines()] == [
        "I swam with Ana"
    ]


def test_a_port_in_use_gets_one_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [
            "-m",
            "memwalk",
            "serve",
            "--db",
            str(tmp_path / "a.db"),
            "--port",
            str(port := taken.getsockname()[1]),
        ]
        done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, f"Port {port} is in use; choose another with --port.\n")


def test_it_serves_tls_under_another_name(serve, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=laptop.local -addext subjectAltName=DNS:laptop.local"
    subprocess.run([*making.split(), "-keyout", key, "-out", cert], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = serve("--cert", cert, "--key", key, "--port", port, "--url", f"https://laptop.local:{port}")
    headers = {"Host": f"laptop.local:{port}", "Origin": server.url, "Authorization": f"Bearer {server.token}"}
    with httpx.Client(verify=ssl.create_default_context(cafile=cert), trust_env=False, headers=headers) as phone:
        named = {"sni_hostname": "laptop.local"}
        sent = phone.post(f"https://127.0.0.1:{port}/api/messages", json={"say": "I swam with Ana"}, extensions=named)
    assert (server.url, sent.json()["act"]) == (f"https://laptop.local:{port}", "saved")


def test_the_devices_zone_settles_the_date_order(server):
    zones = "America/Chicago", "Europe/London"
    replies = [server.say("I flew to Rome on 3/4/2024", zone=zone) for zone in zones]
    assert [reply["memories"][0]["day"] for reply in replies] == ["2024-03-04", "2024-04-03"]


def test_rasas_parser_takes_for_a_question_what_the_chat_does(server):
    # The tagger alone takes the second for a statement.
    for text in "does Ana still drive", "are still vegetarian", "I swam with Ana":
        parsed = server.client.post("/model/parse", json={"text": text}).json()
        assert parsed["intent"]["name"] == ("remember" if server.say(text)["saved"] else "ask")
    assert {"entity": "with", "value": "Ana", "start": 12, "end": 15} in parsed["entities"]
