"""The pages of sessions, handovers and decisions, and the search."""

import re

from playwright.sync_api import expect

from majordomus.notes import decisions, handovers
from majordomus.sessions import records as sessions
from tests.cockpit.steps import SCRIPT, stream_of_updates, tab_to
from tests.work.remotes import workspace


def test_long_lists_are_counted_filtered_and_paged_and_search_leads_to_each_record(repo, url, page):
    space = workspace(repo)
    with space.db as db:
        for number in range(1, 62):
            session = sessions.attach(space, "codex" if number > 1 else "gemini", f"s{number}", None, False)
            sessions.close(db, session, "ended")
        signed = {"author": "a person", "branch": "main", "created_at": 1, "head": space.checkout.head}
        for number in range(1, 81):
            texts = {"objective": f"Aim{number}x", "current_state": "x", "next_action": "y"}
            handovers.add(db, handovers.Handover(uid=str(number), **signed, **texts, changed_files=[]))
        for number in range(1, 301):
            decisions.decide(space, None, decisions.Choice(f"Choice{number}x", SCRIPT))
    space.db.close()
    page.set_viewport_size({"width": 390, "height": 700})
    for kind, total in (("session", 61), ("handover", 80), ("decision", 300)):
        page.goto(f"{url}/cockpit/{kind}s")
        expect(page.locator("#pager-page")).to_contain_text(f"1 to 20 of {total}")
        page.locator("#pager-page").get_by_text("Last").click()
        expect(page.locator(f"#{kind}-1")).to_be_visible()
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 390
    for address, only in (
        ("sessions?provider=gemini&state=ended", "session-1"),
        ("decisions?q=choice7x", "decision-7"),
    ):
        page.goto(f"{url}/cockpit/{address}")
        assert page.locator("main article").evaluate_all("all => all.map(one => one.id)") == [only]
    page.goto(f"{url}/cockpit/handovers?branch=other")
    expect(page.get_by_text("No handover matches")).to_be_visible()
    page.locator("nav").get_by_text("Search").click()
    page.get_by_label("Words to look for").fill("<script> choice29")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Decisions 11").click()
    expect(page.locator("#hit-decision-29")).to_contain_text(SCRIPT)
    expect(page.locator("#hit-decision-29 mark").first).to_have_text("Choice29")
    page.get_by_role("link", name="Decision 29", exact=True).click()
    expect(page.locator("h1")).to_have_text("Decision 29")


def test_each_branch_shows_what_its_briefing_gives_with_its_own_label(repo, url, page):
    def hand_over(checkout, objective):
        checkout.run("handover", "--objective", objective, "--state", "x", "--next", f"Go on with {objective}")

    side = repo.worktree("side")
    author = side.session("author")
    author.announce("A task", "src")
    author.hand_over("Finish the task")
    author.hook("end")
    hand_over(side, "a loose end")
    repo.git("switch", "-qc", "before")
    hand_over(repo, "the parked work")
    repo.git("commit", "-qm", "more", "--allow-empty")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-m", "before", "parked")
    page.goto(f"{url}/cockpit/handovers")
    on_main, on_side, parked = (page.locator(".offer").nth(place).inner_text() for place in range(3))
    assert "No handover is owed" in on_main
    assert "exact compared with side" in on_side and str(side.root) in on_side
    assert "No checkout has it" in parked and "advanced by 1 commit compared with parked" in parked
    repo.git("switch", "-q", "parked")
    for checkout, shown in ((side, on_side), (repo, parked)):
        told = checkout.session(f"next-{checkout.root.name}").briefing
        assert re.findall(r"Handover \d+", shown) == re.findall(r"(?m)^Handover \d+", told)
    page.goto(f"{url}/cockpit/sessions/1")
    expect(page.locator("#handover-1")).to_contain_text("exact compared with side")
    expect(page.locator("#task-1")).to_contain_text("A task")
    expect(page.locator("#telling-1")).to_have_count(0)


def test_decisions_are_made_and_a_session_is_told_by_keyboard_during_updates(repo, url, page):
    def press(control, typed="\n"):
        tab_to(page, control)
        page.keyboard.type(typed)

    def type_in(form, what):
        press(page.locator(f"{form} [name=what]"), what)
        press(page.locator(f"{form} [name=why]"), "Because\n")

    listener = repo.session("listener")
    page.goto(f"{url}/cockpit/decisions")
    with stream_of_updates(repo):
        press(page.get_by_text("Add a decision"))
        type_in("#decision-new", "Cents")
        press(page.get_by_label("Pin decision 1", exact=True))
        expect(page.locator("#confirmations")).to_contain_text("Decision 1 is pinned")
        press(page.get_by_label("Replace decision 1"))
        type_in("#decision-for-1", "Decimals")
        expect(page.locator("#decision-1")).to_contain_text("replaced by 2")
        press(page.get_by_label("Unpin decision 2"))
        expect(page.locator("#confirmations")).to_contain_text("Decision 2 is no longer pinned")
        press(page.get_by_label("Retract decision 2"))
        press(page.locator("#retract-2 button"))
        expect(page.locator("#decision-2 .badge")).to_have_text("retracted")
        page.goto(f"{url}/cockpit/sessions/1")
        press(page.get_by_label("Tell claude-code:listener"))
        press(page.get_by_label("Message to claude-code:listener"), "Use yen\n")
        expect(page.locator("#confirmations")).to_contain_text("Your message is sent")
    assert "Use yen" in listener.told("prompt")
    for number, reason in ((1, "has replaced"), (2, "was retracted")):
        assert reason in page.request.post(f"{url}/api/v1/pin", data={"id": number}).json()["error"]
