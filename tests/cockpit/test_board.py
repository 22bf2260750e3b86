"""The board: what needs a person comes first, and is dealt with there."""

from playwright.sync_api import expect

from tests.cockpit.steps import SCRIPT, stream_of_updates, tab_to
from tests.plan.steps import complete

LONG_BRANCH = "dependabot/npm_and_yarn/packages/storefront/parser_8.12.0"


def needs(page):
    return [card.get_attribute("id").partition("-")[0] for card in page.locator("#need-list > *").all()]


def test_what_needs_a_person_is_first_with_the_longest_wait_on_top(repo, page):
    expect(page.locator("#needs")).to_contain_text("Nothing needs you.")
    repo.policy("session: {ensure_server_on_start: false}", "commands: {test: 'false'}")
    repo.commit()
    done, other = repo.worktree(LONG_BRANCH).session("done"), repo.session("other")
    done.announce(SCRIPT, "src")
    complete(done, "src/app.py")
    other.edit("src/app.py")
    repo.run("run", "start", "test", code=1)
    other.activity("PermissionRequest", tool_name="Bash")
    repo.session("limited").activity("StopFailure", error="rate_limit")
    done.run("question", "add", SCRIPT)
    for minutes, change in enumerate(
        ("sessions SET status_at = status_at - ? WHERE session = 'other'", "runs SET ended_at = ended_at - ?",
         "edits SET edited_at = edited_at - ?", "tasks SET finished_at = finished_at - ?",
         "questions SET created_at = created_at - ?"), 1
    ):  # fmt: skip
        repo.sql(f"UPDATE {change}", minutes * 60)

    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    assert needs(page) == ["question", "landing", "collision", "run", "dialog", "stalled"]
    assert page.title().startswith("(6) Board") and page.evaluate("() => document.documentElement.scrollWidth") <= 390
    expect(page.get_by_label("Answer to question 1")).to_be_in_viewport()
    expect(page.locator("#question-1")).to_contain_text(SCRIPT)
    for command in ("majordomus land 1", "majordomus takeover claude-code:limited"):
        expect(page.get_by_label(f"Copy {command}")).to_be_visible()
    assert all(badge.get_attribute("title") for badge in page.locator(".badge").all())


def test_a_failed_run_goes_with_its_worktree(repo, page):
    repo.policy("session: {ensure_server_on_start: false}", "commands: {test: 'false'}")
    repo.commit()
    repo.worktree("spike").run("run", "start", "test", code=1)
    page.reload()
    assert needs(page) == ["run"]
    repo.run("worktree", "remove", "spike")
    page.reload()
    expect(page.locator("#needs")).to_contain_text("Nothing needs you.")


def test_answering_telling_releasing_and_dropping_by_keyboard_during_updates(repo, page, url):
    agent, answer = repo.session("asker"), "金額は\u3000セント、10\u202f000 € " * 75 + "end"
    agent.announce("Refunds", "src")
    agent.run("question", "add", "Which?")
    said = page.locator("#confirmations")
    with stream_of_updates(repo):
        tab_to(page, page.get_by_label("Answer to question 1"))
        page.keyboard.insert_text(answer)
        page.keyboard.press("Enter")
        expect(said).to_contain_text("Question 1 is answered.")
        expect(said).to_contain_text("claude-code:asker gets it at its next step.")
        assert answer in agent.activity("PostToolUse", tool_name="Read")
        expect(said).to_contain_text("claude-code:asker has received it.")
        expect(page.locator("#messages")).to_contain_text("delivered")
        assert answer in page.locator("#messages").text_content()

        tab_to(page, page.get_by_label("Tell claude-code:asker"))
        page.keyboard.press("Enter")
        tab_to(page, page.get_by_label("Message to claude-code:asker"))
        page.keyboard.type("Keep the old route\n")
        expect(said).to_contain_text("Your message is sent.")

        tab_to(page, page.get_by_label("Release task 1"))
        page.keyboard.press("Enter")
        expect(said).to_contain_text("Task 1 is released.")
        page.goto(f"{url}/cockpit/plan/1")
        tab_to(page, page.get_by_label("Drop task 1"))
        page.keyboard.press("Enter")
        tab_to(page, page.locator("#task_drop-1 button"))
        page.keyboard.press("Enter")
        expect(said).to_contain_text("Task 1 is dropped.")
    told = agent.activity("PostToolUse", tool_name="Read")
    assert "Keep the old route" in told and "ended your task 1 as released" in told


def test_no_number_of_claims_hides_the_file_that_two_have_edited(repo, page):
    for name in ("a", "b", "c"):
        repo.session(name).announce(name, *(f"src/**/{name}{number}*" for number in range(30)))
    for name in ("one", "two"):
        repo.worktree(name).session(name).edit("docs/guide.md")
    page.reload()
    expect(page.locator("#need-list")).to_contain_text("docs/guide.md")
    assert page.locator("#overlaps .pair").count() <= 3
    expect(page.locator("#overlaps")).to_contain_text("There are more: the search stops at 500 overlaps")


def test_a_collision_outlives_one_of_its_agents_and_off_is_not_clean(repo, page):
    gone, other = repo.worktree("side").session("gone"), repo.session("other")
    for session in (gone, other):
        session.edit("src/app.py")
    gone.hook("end")
    expect(page.locator("#need-list")).to_contain_text("gone and left it uncommitted")
    gone.repo.git("checkout", "src/app.py")
    page.reload()
    expect(page.locator("#needs")).to_contain_text("Nothing needs you.")
    repo.policy("coordination: {on_overlap: off}")
    page.reload()
    expect(page.locator("#needs")).to_contain_text("Collisions are not checked.")


def test_a_session_that_carries_on_in_the_same_checkout_collides_with_nobody(repo):
    first = repo.session("first")
    first.edit("src/app.py")
    first.hook("end")
    repo.session("next").edit("src/app.py", "more\n")
    assert repo.json("peers")["overlaps"] == []
