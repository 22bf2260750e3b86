"""What holds for every page, and the pages of the layer, the worktrees and the manual."""

from playwright.sync_api import expect

from tests.cockpit.steps import SCRIPT
from tests.cockpit.test_board import LONG_BRANCH
from tests.support import PROJECT

RULES = ".ai/repo/rules"


def width(page):
    return page.evaluate("() => document.documentElement.scrollWidth")


def test_every_page_fits_a_phone_and_works_with_mistakes_in_the_layer(repo, page):
    guarantee = "- {id: g, statement: s, files: [src], test: x}"
    repo.write({f"{RULES}/a/b.md": SCRIPT, ".ai/repo/guarantees.yaml": guarantee})
    repo.commit()
    session = repo.worktree(LONG_BRANCH).session("s")
    session.announce(SCRIPT, "src")
    session.hand_over(SCRIPT)
    session.run("decision", SCRIPT, "--why", "x" * 300)
    repo.write({f"{RULES}/bad.md": "---\nclass: 7\n---\nText\n"})
    repo.policy("sesion: {}")
    page.set_viewport_size({"width": 390, "height": 700})
    links = page.get_by_label("Pages").get_by_role("link")
    for title in links.all_inner_texts():
        links.get_by_text(title, exact=True).click()
        expect(page.locator("nav [aria-current]")).to_have_text(title)
        assert width(page) <= 390 and page.title() != "ran", title
        if title != "Manual":
            expect(page.locator("#problem")).to_contain_text("sesion")
        if title == "Rules":
            expect(page.locator("main")).to_contain_text("A rule is left out")
            page.get_by_role("link", name="a/b").click()
            expect(page.locator("main pre")).to_have_text(SCRIPT)
        if title == "Health":
            expect(page.locator("main")).to_contain_text("cannot be checked until that is mended")
            expect(page.locator("main")).to_contain_text("the database is sound")
    page.locator(".brand").click()
    expect(page.locator("nav [aria-current]")).to_have_text("Board")
    page.locator("footer a").click()
    page.get_by_text("Swagger UI").click()
    expect(page.get_by_text("/api/v1/announce")).to_be_visible()


def test_a_rule_is_shown_as_the_chosen_checkout_has_it(repo, page, url):
    repo.write({f"{RULES}/@acme.md": "---\nclass: blocking\nstatus: deprecated\n---\nON-MAIN\n"})
    repo.commit()
    repo.worktree("side").write({f"{RULES}/@acme.md": "ON-THE-SIDE\r\n金額は\u3000セント\r\n"})
    page.goto(f"{url}/cockpit/rules")
    assert page.get_by_label("Checkout").input_value() == str(repo.root)
    page.get_by_role("link", name="@acme").click()
    expect(page.locator("h1 .badge")).to_have_text("deprecated")
    page.get_by_label("Checkout").select_option(str(repo.root.parent / "side"))
    page.get_by_role("button", name="Show").click()
    expect(page.locator("main pre")).to_contain_text("ON-THE-SIDE")
    assert page.locator("main pre").text_content() == "ON-THE-SIDE\n金額は\u3000セント"


def test_worktrees_says_which_has_landed_and_can_go(repo, page, url):
    landed, busy = repo.worktree("landed"), repo.worktree("busy")
    landed.write({"new.txt": "x"})
    landed.commit()
    repo.git("merge", "-q", "landed")
    busy.write({"draft.txt": "x"})
    page.goto(f"{url}/cockpit/worktrees")
    expect(page.locator("#prunable")).to_contain_text("1 worktree has landed, and can go: majordomus worktree prune")
    expect(page.locator("article", has_text="busy")).to_contain_text("Not safe to remove: uncommitted changes")


def test_each_page_of_the_manual_is_clean_and_has_its_title_and_contents(page, url):
    titles = set()
    pages = sorted(path.name for path in (PROJECT / "docs").glob("*.md"))
    for name in pages:
        page.goto(f"{url}/manual/{name}")
        titles.add(page.title())
        assert page.locator(".contents a").count() == 1 + page.locator("article h2[id]").count()
        cut = page.evaluate("() => [...document.querySelectorAll('table')].some((t) => t.scrollWidth > t.clientWidth)")
        assert not cut and width(page) <= 1280, name
    assert len(titles) == len(pages)
