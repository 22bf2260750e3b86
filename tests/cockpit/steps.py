"""What the Cockpit's tests share."""

import contextlib
import itertools
import threading

SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=alert(1)>"


@contextlib.contextmanager
def stream_of_updates(repo):
    """Another agent edits a new file, and another, for as long as the block lasts."""
    session, stop = repo.session("busy"), threading.Event()

    def work():
        for number in itertools.takewhile(lambda _: not stop.wait(0.1), itertools.count()):
            session.edit(f"busy/{number}.txt")

    worker = threading.Thread(target=work)
    worker.start()
    try:
        yield
    finally:
        stop.set()
        worker.join()


def tab_to(page, locator):
    """Reach it with the Tab key alone."""
    locator.wait_for()
    for _ in range(150):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {locator}")
