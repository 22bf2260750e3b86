import json
import re

from majordomus.capabilities.registry import capabilities
from tests.server.clients import fetch, open_request


def test_openapi_and_the_home_page_list_every_capability_and_surface(url):
    paths = {f"/api/v1/{one.name}" for one in capabilities("http")} | {"/api/v1/health", "/events"}
    assert set(fetch(f"{url}/openapi.json")[1]["paths"]) == paths
    listed = set(re.findall(r"<code>(/[^<]*)</code>", fetch(url)[1]))
    assert listed >= paths | {"/cockpit", "/manual", "/docs", "/openapi.json", "/mcp"}


def test_reads_writes_and_refusals(repo, url, home):
    other = repo.worktree("other")
    status, result = fetch(
        f"{url}/api/v1/announce", {"intent": "x", "scope": ["src"]}, Majordomus_Folder=str(other.root)
    )
    assert (status, result["task"]["branch"]) == (200, "other")
    assert len(fetch(f"{url}/api/v1/overlap?scope=src/app.py&scope=docs")[1]["overlaps"]) == 1
    assert fetch(f"{url}/api/v1/decision", {"what": "", "why": "x"}) == (
        409,
        {"error": "the decision is empty; say it in a sentence"},
    )
    assert fetch(f"{url}/api/v1/decision", {"what": "x"})[0] == 422
    assert fetch(f"{url}/api/v1/decision")[0] == 405
    assert fetch(f"{url}/api/v1/peers", Majordomus_Folder=str(home))[0] == 409


def test_who_gets_in(repo):
    repo.run("serve", "stop", "--keep-address")
    url = repo.json("serve", "ensure")["url"]
    base, _, secret = url.rpartition("/")
    for path in ("/", "/api/v1/peers", "/docs", "/mcp", f"/{secret[:-1]}/api/v1/peers", f"/{secret}x/", f"//{secret}"):
        assert fetch(base + path)[0] == 404
    for path in ("/api/v1/peers", "/cockpit", "/mcp", "/events"):
        assert fetch(url + path, Host="example.com")[0] == 403
        assert [fetch(url + path, Origin=origin)[0] for origin in ("http://example.com", "null")] == [403, 403]
    assert fetch(f"{url}/api/v1/question", {}, Content_Length="2000000")[0] == 413
    assert open_request(f"{url}/cockpit").headers["Referrer-Policy"] == "no-referrer"

    told = repo.session("s").briefing + repo.run("doctor", "--repository-only").out
    holding = [path for path in repo.state.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
    assert secret not in told and {path.name: path.stat().st_mode & 0o777 for path in holding} == {
        "server.json": 0o600,
        "server.address": 0o600,
    }


def test_host_binds_another_address_too(repo, url):
    wider = repo.json("serve", "ensure", "--host", "127.0.0.2")["url"]
    assert [fetch(one)[0] for one in (wider, wider.replace("127.0.0.1", "127.0.0.2"))] == [200, 200]
    for host in ("nonsense", "0", "127.1"):
        assert "not an IPv4 address" in repo.refusal("serve", "ensure", "--host", host)


def events(stream, last):
    found, number = [], None
    for line in stream:
        field, _, value = line.decode().strip().partition(": ")
        number = value if field == "id" else number
        if field == "data" and (event := json.loads(value))["change"] != "started":
            found.append(f"{event['type']}.{event['change']}")
            if found[-1] == last:
                stream.close()
                return found, number
    raise AssertionError(found)


def test_events_include_what_hooks_did_and_resume_after_a_restart(repo, url):
    stream = open_request(f"{url}/events")
    first = repo.session("first")
    first.announce("x", "src")
    seen, last = events(stream, "claim.announced")
    assert seen == ["session.attached", "session.status", "claim.announced"]

    repo.run("serve", "stop")
    second = repo.session("second")
    second.edit("src/app.py")
    second.hook("end")
    stream = open_request(f"{repo.json('serve', 'ensure')['url']}/events", Last_Event_ID=last)
    assert [kind for kind in events(stream, "handover.added")[0] if kind != "session.status"] == [
        "server.stopping", "session.attached", "overlap.found", "session.detached", "handover.added"
    ]  # fmt: skip


def test_open_keeps_the_secret_out_of_the_browsers_arguments(repo, home):
    (home / "browser").write_text('#!/bin/sh\necho "$1" >"$HOME/opened"\n')
    (home / "browser").chmod(0o755)
    address = repo.run("serve", "open", env={"BROWSER": str(home / "browser")}).out.strip()
    assert (home / "opened").read_text().startswith("file://") and address in (repo.state / "open.html").read_text()


def test_a_browser_gets_a_page_for_a_wrong_address_and_a_program_gets_json(url):
    for path, status in {"/cockpit/nope": 404, "/manual/nope.md": 404, "/api/v1/task_show?id=x": 422}.items():
        code, page = fetch(url + path, Accept="text/html")
        assert code == status and f'href="/{url.rpartition("/")[2]}/cockpit"' in page
        code, error = fetch(url + path)
        assert code == status and error["detail"]
