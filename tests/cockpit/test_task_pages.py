"""The plan and a task's page, in Chromium."""

from playwright.sync_api import expect

from tests.cockpit.steps import SCRIPT, stream_of_updates, tab_to


def press(page, locator, typed="\n"):
    tab_to(page, locator)
    page.keyboard.type(typed)


def test_a_task_is_added_drawn_edited_and_dropped_by_keyboard_during_updates(repo, page, url, trouble):
    repo.run("task", "add", "First")
    page.goto(f"{url}/cockpit/plan")
    said = page.locator("#confirmations")
    with stream_of_updates(repo):
        press(page, page.get_by_text("Add a task"))
        press(page, page.get_by_label("Intent"), SCRIPT)
        press(page, page.get_by_label("Scope"), "src\n./my docs")
        press(page, page.get_by_label("After these tasks"), "9\n")
        expect(page.locator("#adding output")).to_contain_text("no task 9")
        trouble.clear()  # The refusal's status.
        page.keyboard.press("Backspace")
        page.keyboard.type("1\n")
        expect(said).to_contain_text("Task 2 is added")
        expect(page.locator("#arrow-1-2")).to_be_attached()
        expect(page.locator("#box-2")).to_contain_text(f"2 waiting {SCRIPT}")
        expect(page.locator("#state-waiting")).to_have_text("waiting 1")
        press(page, page.locator("#box-2 a"))

        press(page, page.get_by_label("Edit task 2"))
        tab_to(page, page.get_by_label("After these tasks"))
        page.keyboard.press("Backspace")
        repo.run("task", "edit", "2", "--details", "From an agent")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Task 2 ready")
        task = repo.json("task", "show", "2")["task"]
        expect(page.locator("#task")).to_contain_text("From an agent")
        assert (task["after"], task["details"], sorted(task["scope"])) == ([], "From an agent", ["my docs", "src"])

        press(page, page.locator("#dropping-2 summary"))
        press(page, page.get_by_role("button", name="Drop task 2"))
        expect(page.locator("h1")).to_have_text("Task 2 dropped")


def test_a_tasks_page_tells_its_story_and_acts_on_it(repo, page, url):
    repo.policy("commands: {it: 'true'}")
    repo.commit("Before the task")
    repo.git("checkout", "-qb", "work")
    agent = repo.session("s")
    agent.announce("Invoices", "src")
    agent.edit("src/new.py")
    repo.commit(SCRIPT)
    agent.run("run", "start", "it")
    repo.session("other").run("run", "start", "it")
    agent.run("question", "add", "Which currency?")
    agent.hand_over("Write the route")
    repo.run("task", "add", "Later", "--after", "1")
    page.goto(f"{url}/cockpit/plan/1")
    expect(page.locator("#commits li")).to_contain_text([SCRIPT])
    expect(page.locator("#commits")).not_to_contain_text("Before the task")
    expect(page.locator("#runs a")).to_have_text(["Run 1 · it"])
    expect(page.locator("#handovers")).to_contain_text("Write the route")
    expect(page.locator("#handovers")).to_contain_text("compared with work")
    expect(page.locator("#sessions")).to_contain_text("claude-code:s")
    expect(page.locator("#followers")).to_contain_text("2 Later")
    with stream_of_updates(repo):
        press(page, page.get_by_label("Tell task 1"))
        press(page, page.get_by_label("Message to task 1"), "Keep the old route\n")
        expect(page.locator("#messages .badge")).to_have_text("waiting")
        assert "Keep the old route" in agent.told("prompt")
        expect(page.locator("#messages .badge")).to_have_text("delivered")
        press(page, page.get_by_label("Answer to question 1"), "Euros\n")
        expect(page.locator("#question-1 dd")).to_contain_text("Euros")
        press(page, page.get_by_label("Release task 1"))
        expect(page.locator("#sessions .badge")).to_have_text("released")
    repo.commit()
    agent.run("task", "next")
    agent.run("finish", "--outcome", "completed")
    expect(page.locator("#task .command code")).to_have_text("majordomus land 1")
    expect(page.locator("#commits")).to_contain_text(SCRIPT)


def test_old_work_is_folded_and_paged_and_a_cycle_is_drawn(repo, page, url):
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 62)"
    columns = "id, uid, intent, author, branch, created_at, head, attended_at"
    repo.run("task", "add", "First")
    repo.sql(f"{numbers} INSERT INTO tasks ({columns}) SELECT i + 1, 'u' || (i + 1), 'Work', 'a', 'b', 1, '', 1 FROM n")
    repo.sql("UPDATE tasks SET outcome = 'completed', finished_at = id, landed_at = id WHERE id > 3")
    repo.sql("""UPDATE tasks SET after = iif(id = 2, '["u3", "u4"]', '["u2"]') WHERE id IN (2, 3)""")
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{url}/cockpit/plan")
    expect(page.locator(".box b")).to_have_text(["2", "3"])
    expect(page.locator("#box-2")).to_contain_text("+1 landed")
    expect(page.locator(".arrow.cycle")).to_have_count(1)
    expect(page.locator("#graph")).to_contain_text("1 task with no link")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 390
    page.locator("#state-landed").click()
    page.locator("[rel=next]").click()
    expect(page.locator(".pager")).to_contain_text("51 to 60 of 60")
    expect(page.locator("#tasks li b")).to_have_text([str(number) for number in range(13, 3, -1)])


def test_a_draft_of_an_edit_stays_with_its_task(repo, page, url):
    for intent in ("First", "Second"):
        repo.run("task", "add", intent)
    page.goto(f"{url}/cockpit/plan/1")
    page.get_by_label("Edit task 1").click()
    page.locator("[name=intent]").fill("A draft")
    for number, intent in ((2, "Second"), (1, "A draft")):
        page.goto(f"{url}/cockpit/plan/{number}")
        expect(page.locator("#live")).to_have_text("live")
        expect(page.locator("[name=intent]")).to_have_value(intent)
