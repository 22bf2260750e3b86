"""A page that is open while agents work: what it keeps, and how it knows that it is live."""

import os
import signal
import time

import pytest
from playwright.sync_api import expect

from majordomus.server.repository import LINGER_SECONDS
from tests.cockpit.steps import stream_of_updates
from tests.support import eventually

COUNT_UPDATES = "() => { window.updates = 0; document.addEventListener('cockpit:updated', () => window.updates++) }"


def await_updates(page, number):
    page.evaluate(COUNT_UPDATES)
    eventually(lambda: page.evaluate("() => window.updates") >= number)


def test_every_slow_click_lands_during_updates(repo, page):
    agent = repo.session("asker")
    for number in range(20):
        agent.run("question", "add", f"Question {number}?")
    with stream_of_updates(repo):
        for number in range(1, 21):
            page.get_by_label(f"Answer to question {number}", exact=True).fill("Yes")
            page.locator(f"#answer-{number} button").click(delay=250)
            expect(page.locator("#confirmations")).to_contain_text(f"Question {number} is answered.")
            page.get_by_role("button", name="Dismiss").click()
    assert repo.sql("SELECT count(*) FROM questions WHERE answer = 'Yes'") == [(20,)]


def test_a_draft_a_composition_a_selection_and_a_scroll_outlast_updates(repo, page):
    repo.session("asker").run("question", "add", "Which currency?")
    for number in range(1, 7):
        repo.run("task", "add", f"Step {number}", *(["--after", number - 1] if number > 1 else []))
    page.set_viewport_size({"width": 390, "height": 700})
    box, keys = page.get_by_label("Answer to question 1"), page.context.new_cdp_session(page)
    with stream_of_updates(repo):
        box.press_sequentially("In ")
        keys.send("Input.imeSetComposition", {"text": "えん", "selectionStart": 2, "selectionEnd": 2})
        await_updates(page, 2)
        keys.send("Input.insertText", {"text": "円"})
        expect(box).to_have_value("In 円")
        expect(box).to_be_in_viewport()

        page.locator("#question-1 .lead").select_text()
        await_updates(page, 2)
        assert page.evaluate("() => String(getSelection())").strip() == "Which currency?"

        page.get_by_role("link", name="Plan", exact=True).click()
        page.locator(".drawing").evaluate("drawing => { drawing.scrollLeft = 300 }")
        await_updates(page, 2)
        assert page.locator(".drawing").evaluate("drawing => drawing.scrollLeft") == 300
        page.get_by_role("link", name="Board", exact=True).click()
        expect(box).to_have_value("In 円")


def test_ten_tabs_stay_live_and_all_notice_a_hang(repo, page, url):
    tabs = [page, *(page.context.new_page() for _ in range(9))]
    for tab in tabs[1:]:
        tab.goto(f"{url}/cockpit")
    tabs.pop().close()  # It was the one that read the stream for all.
    repo.session("asker").run("question", "add", "Seen by all?")
    for tab in tabs:
        expect(tab.locator("#question-1")).to_contain_text("Seen by all?")

    pid = repo.json("serve", "status")["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        for tab in tabs:
            expect(tab.locator("#live")).to_have_text("offline")
    finally:
        os.kill(pid, signal.SIGCONT)
    for tab in tabs:
        expect(tab.locator("#live")).to_have_text("live")


@pytest.fixture
def kept_address(repo):
    repo.run("serve", "stop", "--keep-address")


def test_a_kept_address_stays_and_a_tab_comes_back_by_itself(repo, kept_address, page, url, trouble):
    repo.run("serve", "stop")
    expect(page.locator("#offline")).to_be_visible()
    repo.session("asker").run("question", "add", "Asked meanwhile?")
    assert repo.json("serve", "ensure")["url"] == url
    expect(page.locator("#question-1")).to_contain_text("Asked meanwhile?")
    expect(page.locator("#live")).to_have_text("live")
    trouble.clear()  # A server that is stopping answers 503.


def test_a_tab_loads_nothing_from_another_listener_on_its_port(repo, page, trouble):
    pulse, asked, fetched = 'data: {"seal": "another", "last": 0, "events": []}\nretry: 50\n\n', [], []
    page.route("**/events/pulse*", lambda to: asked.append(to.fulfill(body=pulse, content_type="text/event-stream")))
    repo.run("serve", "stop")
    expect(page.locator("#live")).to_have_text("offline")
    page.on("request", lambda request: request.url.endswith("/cockpit") and fetched.append(request))
    eventually(lambda: page.title() and len(asked) > 2)  # Asking for the title lets Playwright run its handlers.
    assert not fetched
    trouble.clear()


def test_swagger_ui_alone_keeps_the_server_up(repo, page, url):
    page.goto(f"{url}/docs")
    expect(page.get_by_text("/api/v1/announce")).to_be_visible()
    time.sleep(31 + LINGER_SECONDS)  # Its plain requests keep the server for 30 s.
    assert repo.json("serve", "status")["state"] == "ready"


def test_a_wrong_address_gives_a_page_with_a_way_back(page, url, trouble):
    for path, status in [("nope", 404), ("handovers/abc", 422), ("plan/99", 409)]:
        assert page.goto(f"{url}/cockpit/{path}").status == status
        page.get_by_role("link", name="Back to the board").click()
        expect(page.locator("nav [aria-current]")).to_have_text("Board")
    trouble.clear()


def test_a_new_need_raises_one_notification(repo, page):
    page.add_init_script("""
        window.raised = [];
        window.Notification = class {
          static permission = "default";
          static async requestPermission() { Notification.permission = "granted" }
          constructor(title, { body }) { raised.push(body) }
        }""")
    agent = repo.session("asker")
    agent.run("question", "add", "Old?")
    page.reload()
    page.locator("#notify").click()
    agent.run("question", "add", "New?")
    expect(page.locator("#question-2")).to_be_visible()
    with stream_of_updates(repo):
        await_updates(page, 2)
    assert page.evaluate("() => raised") == ["claude-code:asker asks: New?"]


def test_a_button_that_the_pointer_has_just_reached_is_not_moved_away(repo, page):
    for text in ("First?", "Second?"):
        repo.run("question", "add", text)
    page.get_by_label("Answer to question 2").fill("This")
    place, held = page.locator("#answer-2 button").bounding_box(), []
    page.route("**/cockpit", lambda route: held.append(route))
    repo.run("question", "answer", "1", "Gone")
    eventually(lambda: page.title() and held)
    page.mouse.move(place["x"] + 5, place["y"] + 5)
    with page.expect_request_finished():
        held[0].continue_()
    page.wait_for_timeout(100)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#confirmations")).to_contain_text("Question 2 is answered.")
