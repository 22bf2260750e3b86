"""The plan's pages, and those of runs and evidence."""

import itertools
import random
import subprocess

import pytest
from playwright.sync_api import expect

from majordomus.views.graph_layout import HEIGHT, WIDTH, lay_out
from tests.cockpit.steps import SCRIPT, stream_of_updates, tab_to
from tests.plan.steps import complete
from tests.support import MAJORDOMUS


@pytest.mark.parametrize("seed", range(5))
def test_no_two_of_a_hundred_boxes_touch_and_no_arrow_crosses_a_box(seed):
    chance = random.Random(seed)
    links = {(chance.randrange(max(0, task - 15), task), task) for task in range(1, 100) for _ in range(2)}
    (drawing,) = lay_out(links)
    assert len(drawing.boxes) == 100 and drawing.routes.keys() <= links
    for (x, y), (other_x, other_y) in itertools.combinations(drawing.boxes.values(), 2):
        assert abs(x - other_x) > WIDTH or abs(y - other_y) > HEIGHT
    for (first, last), route in drawing.routes.items():
        assert drawing.boxes[first][0] < drawing.boxes[last][0]
        for x, y in route[1:-1]:
            assert not any(
                left <= x <= left + WIDTH and top <= y <= top + HEIGHT for left, top in drawing.boxes.values()
            )


def test_a_cycle_is_drawn_with_one_arrow_back():
    (drawing,) = lay_out([(1, 2), (2, 3), (3, 1)])
    assert [link for link, route in drawing.routes.items() if route[0] > route[-1]] == [(3, 1)]


def test_adding_and_editing_a_task_by_keyboard_during_updates(repo, page, url, trouble):
    repo.run("task", "add", "The model")
    page.goto(f"{url}/cockpit/plan")
    said = page.locator("#confirmations")
    with stream_of_updates(repo):
        tab_to(page, page.get_by_text("Add a task"))
        for keys in ("\n", "\t", SCRIPT, "\t", "src/my api\ndocs", "\t", "9\n"):
            page.keyboard.press("Tab") if keys == "\t" else page.keyboard.type(keys)
        expect(page.locator("#adding output")).to_contain_text("9")
        trouble.clear()
        page.keyboard.press("Backspace")
        page.keyboard.type("1\n")
        expect(said).to_contain_text("Task 2 is added.")
        expect(page.locator("#box-2")).to_contain_text(SCRIPT)
        expect(page.locator("#arrow-1-2")).to_be_attached()

        tab_to(page, page.locator("#box-2 a"))
        page.keyboard.press("Enter")
        tab_to(page, page.get_by_label("Edit task 2"))
        page.keyboard.press("Enter")
        tab_to(page, page.locator("#editing [name=details]"))
        page.keyboard.type("In cents")
        tab_to(page, page.get_by_label("Save the details"))
        page.keyboard.press("Enter")
        expect(said).to_contain_text("Task 2 is changed.")
    task = repo.json("task", "show", 2)["task"]
    assert [task[key] for key in ("intent", "scope", "after", "details")] == [
        SCRIPT,
        ["docs", "src/my api"],
        [1],
        "In cents",
    ]


def test_a_tasks_page_has_its_whole_story(repo, page, url):
    repo.policy("commands: {test: 'true'}", "verification: {commands: [test]}")
    repo.commit()
    repo.run("task", "add", "Refunds", "--scope", "src", "--details", "THE-DETAILS")
    agent = repo.worktree("side").session("worker")
    agent.run("task", "next")
    agent.run("question", "add", "THE-QUESTION")
    repo.run("question", "answer", 1, "THE-ANSWER")
    agent.hand_over("THE-NEXT-ACTION")
    complete(agent, "src/app.py")
    page.goto(f"{url}/cockpit/plan?state=done")
    page.get_by_role("link", name="1 Refunds").click()
    for part, text in {
        "task": "THE-DETAILS",
        "sessions": "claude-code:worker",
        "questions": "THE-ANSWER",
        "handovers": "THE-NEXT-ACTION",
        "commits": agent.repo.git("log", "-1", "--format=%h"),
        "runs": "Run 1 · test",
    }.items():
        expect(page.locator(f"#{part}")).to_contain_text(text)
    expect(page.locator("#handovers")).to_contain_text("compared with side in")
    expect(page.get_by_label("Copy majordomus land 1")).to_be_visible()


def test_a_run_is_watched_and_cancelled_by_keyboard_during_updates(repo, page, url):
    script = f'echo "{SCRIPT}"; until [ -e go ]; do sleep 0.1; done; printf "10%%\\r90%%\\n"; sleep 120'
    repo.write({"slow.sh": script})
    repo.policy("commands: {slow: sh slow.sh}")
    with subprocess.Popen([MAJORDOMUS, "run", "start", "slow"], cwd=repo.root, stdout=subprocess.DEVNULL) as caller:
        try:
            page.goto(f"{url}/cockpit/runs")
            page.get_by_role("link", name="Run 1 · slow").click()
            output = page.get_by_label("The output of run 1")
            with stream_of_updates(repo):
                expect(output).to_have_text(SCRIPT)
                repo.write({"go": ""})
                expect(output).to_have_text(f"{SCRIPT}\n90%\n")
                tab_to(page, page.get_by_label("Cancel run 1"))
                page.keyboard.press("Enter")
                expect(page.locator("#confirmations")).to_contain_text("cancelled")
                expect(page.locator("h1 .badge")).to_have_text("cancelled")
            assert caller.wait(30) == 1
        finally:
            caller.terminate()


def test_evidence_says_why_a_guarantee_fails_or_is_stale(repo, page, url):
    guarantees = [
        "- {id: rounds, statement: s, files: [docs], test: 'echo OFF-BY-ONE; false'}",
        "- {id: sums, statement: s, files: [src], test: 'true'}",
    ]
    repo.write({".ai/repo/guarantees.yaml": "\n".join(guarantees)})
    repo.run("evidence", "record", code=1)
    repo.write({"src/app.py": "changed since\n"})
    page.goto(f"{url}/cockpit/evidence")
    expect(page.locator("#guarantee-rounds pre")).to_have_text("OFF-BY-ONE")
    expect(page.locator("#guarantee-sums .hot")).to_have_text("src/app.py")
