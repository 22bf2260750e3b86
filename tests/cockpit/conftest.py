import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import needs


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        expect.set_options(timeout=20_000)
        yield playwright.chromium.launch(executable_path=needs("chromium"))


@pytest.fixture
def trouble():
    """Script errors, failed requests, and anything that leaves the server. A test clears what it has caused."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def url(repo):
    return repo.json("serve", "ensure")["url"]


@pytest.fixture
def page(browser, url, trouble):
    """The board, once it is live."""
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and trouble.append(line.text))
        page.on("response", lambda reply: reply.status < 400 or trouble.append(reply.url))
        page.on("request", lambda request: request.url.startswith((url, "data:")) or trouble.append(request.url))
        page.on("request", lambda request: url in request.headers.get("referer", "") and trouble.append("Referer"))
        page.goto(f"{url}/cockpit")
        expect(page.locator("#live")).to_have_text("live")
        yield page
