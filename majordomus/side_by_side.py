"""Running work in a few threads. `concurrent.futures` is avoided: it loads `logging`, which is slow."""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = 4


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in the items' order. The first failure is raised, and no item is begun after it."""
    results: dict[int, Result] = {}
    failures: list[Exception] = []

    def work_through(first: int) -> None:
        try:
            for index in range(first, len(items), _THREADS):
                if not failures:
                    results[index] = work(items[index])
        except Exception as failure:
            failures.append(failure)

    threads = [threading.Thread(target=work_through, args=(first,)) for first in range(min(_THREADS, len(items)))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(items))]
