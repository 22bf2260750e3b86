"""The Cockpit in headless Chromium."""

from playwright.sync_api import expect

from tests.cockpit.steps import SCRIPT


def test_a_peer_appears_without_a_reload_and_its_text_stays_text(repo, page):
    expect(page.get_by_text("Nobody is here")).to_be_visible()
    page.evaluate("() => { window.sameDocument = true }")
    repo.run("announce", SCRIPT, "--scope", "src")
    expect(page.get_by_text(SCRIPT)).to_be_visible()
    assert page.evaluate("() => window.sameDocument") and page.title().startswith("Cockpit")
    repo.session("s").edit("src/app.py")
    expect(page.locator("#overlaps")).to_contain_text("has edited src/app.py")


def test_a_question_is_answered_by_keyboard_and_typing_survives_an_update(repo, page):
    repo.run("question", "add", "Which?")
    page.get_by_label("Answer to question 1").focus()
    page.keyboard.type("This ")
    repo.session("newcomer")
    expect(page.get_by_text("claude-code:newcomer")).to_be_visible()
    page.keyboard.type("one.\n")
    expect(page.get_by_text("No open question")).to_be_visible()
    assert repo.json("question", "list")["questions"][0]["answer"] == "This one."


def test_every_page_is_reachable_and_fits_a_narrow_window(repo, page):
    repo.write(
        {".ai/repo/rules/a/b.md": SCRIPT, ".ai/repo/guarantees.yaml": "- {id: g, statement: s, files: [src], test: x}"}
    )
    session = repo.session("s")
    session.announce(SCRIPT, "src")
    session.hand_over(SCRIPT)
    session.run("decision", SCRIPT, "--why", "x" * 300)
    page.set_viewport_size({"width": 380, "height": 700})
    titles = page.locator("nav a").all_inner_texts()
    assert titles == [
        "Cockpit",
        "Handovers",
        "Decisions",
        "Sessions",
        "Worktrees",
        "Rules",
        "Evidence",
        "Health",
        "Manual",
    ]
    for title in titles:
        page.locator("nav").get_by_text(title).click()
        expect(page.locator("nav [aria-current]")).to_have_text(title)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 380, title
        if title in ("Sessions", "Rules", "Manual"):
            page.locator("main td a").first.click()
            expect(page.locator("main pre").first).to_be_visible()
    page.locator(".brand").click()
    page.get_by_text("Swagger UI").click()
    expect(page.get_by_text("/api/v1/announce")).to_be_visible()
