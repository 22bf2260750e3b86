import json
import subprocess

from tests.server.clients import fetch, open_request
from tests.support import MAJORDOMUS


def data_of(stream):
    return (json.loads(line[6:]) for line in stream if line.startswith(b"data: "))


def test_a_run_is_read_and_followed_but_never_started(repo, url):
    command = r"printf 'one\303'; until [ -e .git/go ]; do sleep 0.05; done; printf '\251'"
    repo.policy(f"commands: {json.dumps({'it': command})}", "runs: {time_limit_minutes: 1}")
    everything = open_request(f"{url}/events")
    with subprocess.Popen([MAJORDOMUS, "run", "start", "it"], cwd=repo.root, stdout=subprocess.PIPE) as caller:
        caller.stdout.read(4)
        assert fetch(f"{url}/api/v1/run_list")[1]["runs"][0]["state"] == "running"
        assert fetch(f"{url}/api/v1/run_show?id=1")[1]["next_offset"] == 3
        followed = data_of(open_request(f"{url}/events?run=1"))
        assert next(followed)["text"] == "one"
        repo.write({".git/go": ""})
        assert [one.get("text") or one["state"] for one in followed] == ["é", "passed"]
    assert fetch(f"{url}/api/v1/run_show?id=1&offset=3")[1]["output"] == "é"
    assert next(data_of(open_request(f"{url}/events?run=1", Last_Event_ID="3")))["text"] == "é"
    changes = (one["change"] for one in data_of(everything) if one["type"] == "run")
    assert [next(changes), next(changes)] == ["started", "ended"]
    everything.close()
    assert fetch(f"{url}/events?run=9")[0] == 409
    assert fetch(f"{url}/api/v1/run_start", {})[0] == 404
    assert fetch(f"{url}/api/v1/run_cancel", {"id": 1})[1]["state"] == "passed"
