"""One real agent writes a plan down, and others work it off, each started by its bare command."""

from tests.agents.harness import wait_until
from tests.agents.test_entering import wrapper_lines

MODEL = {"intent": "REFUND-MODEL", "scope": ["src/model.py"], "details": "AMOUNTS-IN-CENTS"}
ROUTE = {"intent": "REFUND-ROUTE", "scope": ["src/route.py"], "after": [1], "details": "POST-IS-IDEMPOTENT"}


def states(repo):
    return {task["id"]: task["state"] for task in repo.json("task", "list", "--all")["tasks"]}


def bare_claude(claude, checkout, *steps):
    """The texts that the model received, from the launch until the agent has left."""
    before = len(claude.requests)
    claude.script(*steps)
    terminal = claude.terminal(checkout.root, rc=wrapper_lines(checkout, "bash"))
    terminal.type(claude.command)
    terminal.wait_for("SCRIPT-FINISHED")
    terminal.type("/exit")
    wait_until(lambda: not any(peer["attached"] for peer in checkout.peers().values()))
    return [request.text for request in claude.requests[before:]]


def test_codex_plans_and_bare_claudes_take_each_task_in_its_turn(repo, launch):
    repo.policy("session: {}")
    repo.commit()
    second, third = repo.worktree("model"), repo.worktree("route")
    codex = launch("codex", repo)
    codex.script(codex.mcp("majordomus", "task_add", MODEL), codex.mcp("majordomus", "task_add", ROUTE))
    codex.run("plan the refunds", repo.root)
    assert states(repo) == {1: "ready", 2: "waiting"}

    claude = launch("claude-code", second, third)
    take = claude.shell("majordomus task next")
    write = claude.write(second / "src/model.py", "CENTS = 100\n")
    finish = claude.shell("git add -A && git commit -qm Model && majordomus finish --outcome completed")
    offer, taken, *_ = bare_claude(claude, second, take, write, finish)
    assert 'Owed: ready task 1: "REFUND-MODEL"' in offer and "`majordomus task next`" in offer
    assert "AMOUNTS-IN-CENTS" in taken
    assert states(repo) == {1: "done", 2: "waiting"}

    offer, refused = bare_claude(claude, third, take)
    assert "Nothing is owed here" in offer and "Owed: " not in offer
    assert "No task can be taken now" in refused
    assert states(repo) == {1: "done", 2: "waiting"}

    repo.git("merge", "--squash", "model")
    repo.commit("Add the refund model")
    offer, taken = bare_claude(claude, third, take)
    assert 'Owed: ready task 2: "REFUND-ROUTE"' in offer
    assert "POST-IS-IDEMPOTENT" in taken and "This checkout lacks the work of task 1" in taken
    assert states(repo)[1] == "landed"
    assert not repo.faults()
