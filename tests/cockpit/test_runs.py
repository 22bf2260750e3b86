"""Runs and evidence, in Chromium."""

import json
import subprocess

from playwright.sync_api import expect

from tests.cockpit.steps import SCRIPT, stream_of_updates, tab_to
from tests.support import MAJORDOMUS

STEPS = r"""
wait_for() { until [ -e ".git/$1" ]; do sleep 0.05; done; }
seq 200; printf '\033[31m<b>red</b>\033[0m\n10%%\r'
wait_for one; printf '50%%\r100%%\n'
wait_for two; echo last
wait_for never
"""
AT_THE_END = "pre => pre.scrollTop > 0 && pre.scrollHeight - pre.scrollTop - pre.clientHeight < 8"


def test_output_comes_live_and_the_run_is_cancelled_by_keyboard(repo, page, url):
    repo.write({"steps.sh": STEPS})
    repo.policy("commands: {it: sh steps.sh}", "runs: {time_limit_minutes: 1}")
    page.goto(f"{url}/cockpit/runs")
    command = [MAJORDOMUS, "run", "start", "it"]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.DEVNULL) as caller, stream_of_updates(repo):
        page.get_by_text("Run 1 · it").click()
        output = page.locator("#run-output pre")
        expect(output).to_contain_text("200\n<b>red</b>\n10%")
        repo.write({".git/one": ""})
        expect(output).to_contain_text("</b>\n100%")
        assert output.evaluate(AT_THE_END)
        output.evaluate("pre => { pre.scrollTop = 0 }")
        repo.write({".git/two": ""})
        expect(output).to_contain_text("100%\nlast")
        assert output.evaluate("pre => pre.scrollTop") == 0
        tab_to(page, page.get_by_label("Cancel run 1"))
        page.keyboard.press("Enter")
        expect(page.locator("#confirmations")).to_contain_text("cancelled")
        expect(page.locator("h1 .badge")).to_have_text("cancelled")
        assert caller.wait(20)


def test_evidence_says_why_and_leads_to_the_run(repo, page, url):
    guarantees = [
        {"id": "old", "statement": "s", "files": ["a.txt", "b.txt"], "test": "true"},
        {"id": "broken", "statement": "s", "files": ["b.txt"], "test": "seq 300000; cat b.txt; exit 3"},
        {"id": "gone", "statement": "s", "files": ["c.txt"], "test": "true"},
    ]
    repo.write({"a.txt": "a", "b.txt": SCRIPT, ".ai/repo/guarantees.yaml": json.dumps(guarantees)})
    repo.run("evidence", "record", code=None)
    repo.write({"a.txt": "changed"})
    page.goto(f"{url}/cockpit/evidence")
    expect(page.locator("h3")).to_have_text(["broken", "gone", "old"])
    expect(page.locator("#guarantee-old .hot")).to_have_text(["a.txt"])
    expect(page.locator("#guarantee-old .command code")).to_have_text("majordomus evidence record old")
    expect(page.locator("#guarantee-gone dt:text('Gone') + dd")).to_have_text("c.txt")
    expect(page.locator("#guarantee-broken pre")).to_contain_text(f"300000\n{SCRIPT}")
    page.get_by_role("link", name="Run 2").click()
    expect(page.locator("#facts")).to_contain_text("exited 3")
    expect(page.locator("mark")).to_contain_text("1,048,576 bytes are skipped")
    page.goto(f"{url}/cockpit/runs")
    page.locator("#state-passed").click()
    expect(page.locator(".entries a")).to_have_text(["Run 1 · old"])
