import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from memwalk.server.app import STATIC

MARKUP = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.fail("These tests need Chromium: install it (apt install chromium), or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    context = browser.new_context(timezone_id="Asia/Tokyo", locale="en-GB")
    page, faults, hosts = context.new_page(), [], set()
    page.set_default_timeout(20_000)
    page.on("pageerror", faults.append)
    context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    yield page
    context.close()
    assert (faults, hosts - {"127.0.0.1", "localhost", None}) == ([], set())


def say(page, text):
    expect(page.get_by_role("heading", level=1).or_(page.locator(".reply")).first).to_be_visible()
    page.get_by_label("Message").fill(text)
    page.get_by_label("Message").press("Enter")
    return page.locator(".mine + .reply:last-child")


def exported(server):
    return [json.loads(line) for line in server.client.get("/api/export/jsonl").iter_lines()]


def click_node(page, kind):
    """The picture is a canvas, so the node's place is asked of the library."""
    walk = page.locator(".walk").last
    expect(walk.locator("canvas").first).to_be_visible()
    walk.click(position=walk.evaluate(f"(walk) => walk._cyreg.cy.$('node[kind=\"{kind}\"]')[0].renderedPosition()"))


def test_log_ask_walk_correct_forget_and_reload(page, server):
    page.goto(server.link)
    expect(page.get_by_role("heading", name="Tell me about your day")).to_be_visible()
    assert "token" not in page.url
    saved = say(page, "I had lunch with Jon at Nopa")
    saved.get_by_role("button", name="Nopa. Change").click()
    page.keyboard.type("Zuni\n")
    expect(saved.get_by_role("button", name="Zuni. Change")).to_be_visible()
    answer = say(page, "where did I have lunch with Jon?")
    expect(answer.locator(".headline")).to_have_text("Zuni.")
    answer.get_by_text("Show the walk").click()
    click_node(page, "episode")
    expect(answer.locator(".card")).to_contain_text("I had lunch with Jon at Nopa")
    say(page, "I swam with Ana").get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone")).to_be_visible()
    assert {entry["zone"] for entry in exported(server)} == {"Asia/Tokyo"}
    page.reload()
    expect(page.locator(".card")).to_contain_text("Zuni")
    say(page, "forget the lunch with Jon").get_by_role("button", name="Yes").click()
    expect(page.get_by_text("Forgotten.")).to_be_visible()
    assert ("Jon" in page.content(), exported(server)) == (False, [])


def test_markup_stays_text_in_every_view(page, server):
    (memory,) = server.say("I had lunch with Jon at Nopa")["memories"]
    server.client.post(
        "/api/corrections/part", json={"memory": memory["id"], "role": "with", "old": "Jon", "new": MARKUP}
    )
    page.goto(server.link)
    expect(say(page, f"/note {MARKUP}")).to_contain_text("Saved")
    answer = say(page, "who did I have lunch with at Nopa?")
    answer.get_by_text("Show the walk").click()
    answer.get_by_text("The steps as a list").click()
    expect(answer.locator("ol")).to_contain_text(MARKUP)
    for view in "Timeline", "Look back", "Names":
        page.get_by_role("link", name=view).click()
        expect(page.get_by_role("heading", name=view, exact=True)).to_be_visible()
        expect(page.get_by_text(MARKUP).locator("visible=true").first).to_be_visible()
        assert page.locator("main script, main img").count() == 0
    page.locator(".tile").click()
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    assert page.evaluate("window.ran") is None


def test_text_typed_while_the_server_is_down_is_sent_later_once_with_its_own_time(page, server):
    page.goto(server.link)
    page.evaluate("navigator.serviceWorker.ready")
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    server.stop()
    page.clock.set_fixed_time("2025-03-14T09:00:00+09:00")
    say(page, "I swam with Ana")
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    page.reload()
    expect(page.get_by_text("I swam with Ana")).to_be_visible()
    server.start()
    expect(page.locator(".reply.saved")).to_be_visible()
    assert [(entry["say"], entry["at"]) for entry in exported(server)] == [
        ("I swam with Ana", "2025-03-14T09:00:00+09:00")
    ]


def test_import_browse_merge_and_forget(page, server):
    rows = "".join(f"2025-01-{day:02},I swam with {name}\\n" for day in range(1, 26) for name in ("Ana", "Hannah"))
    page.goto(server.link)
    page.get_by_role("link", name="Files").click()
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(
        f"() => {{ const d = new DataTransfer(); d.items.add(new File(['date,text\\n{rows}'], 'a.csv')); return d }}"
    )})  # fmt: skip
    expect(page.get_by_text("50 added")).to_be_visible()
    page.get_by_role("link", name="Timeline").click()
    page.get_by_role("button", name="Show earlier").click()
    expect(page.locator(".list .card")).to_have_count(50)
    page.get_by_label("Search your memories").fill("hannah")
    expect(page.locator(".list .card")).to_have_count(25)
    page.get_by_role("link", name="Names").click()
    page.get_by_role("link", name="Ana 25 mentions").click()
    page.get_by_text("Merge or forget").click()
    page.get_by_label("The other name").fill("Hannah")
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("button", name="Show earlier")).to_be_visible()
    page.get_by_text("Merge or forget").click()
    page.get_by_role("button", name="Forget every memory").click()
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.get_by_text("No people found.")).to_be_visible()
    assert exported(server) == []


def test_the_widget_works_only_on_listed_origins_and_keeps_its_styles(page, serve, tmp_path):
    (folder := tmp_path / "site").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        server = serve("--allow-origin", listed := f"http://localhost:{host.server_port}")
        hostile = "<style>button, iframe, textarea, memwalk-chat { display: none !important }</style><h1>Mine</h1>"
        (folder / "index.html").write_text(f'<!doctype html>{hostile}<script src="{server.url}/widget.js"></script>')
        page.goto(listed)
        page.get_by_role("button", name="Memwalk").click()
        frame = page.frame_locator("iframe")
        frame.get_by_label("Paste the link").fill(server.link)
        frame.get_by_role("button", name="Sign in").click()
        expect(frame.get_by_role("heading", name="Tell me about your day")).to_be_visible()
        expect(say(frame, "I swam with Ana")).to_contain_text("Saved")
        expect(page.locator("h1")).to_have_css("font-size", "32px")
        assert page.evaluate("localStorage.length") == 0
        page.goto(f"http://127.0.0.1:{host.server_port}")
        with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            page.get_by_role("button", name="Memwalk").click()
        host.shutdown()


def test_the_offline_copy_has_every_script_of_the_page():
    scripts = {path.name for path in STATIC.glob("*.js")} - {"sw.js", "embed.js", "widget.js"}
    assert {name for name in scripts if f'"{name}"' not in (STATIC / "sw.js").read_text()} == set()
