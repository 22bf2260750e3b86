"""Which folders a skill goes to, given that agents read each other's."""

import functools
import itertools
from collections.abc import Iterable

from majordomus.providers.registry import PROVIDERS

_ALL = PROVIDERS.values()
# Where several choices are as good, the earlier folder is taken.
FOLDERS = tuple(dict.fromkeys([*(one.skills[0] for one in _ALL), *(folder for one in _ALL for folder in one.skills)]))
_READERS = {
    folder: frozenset(one.id for one in _ALL if folder in (*one.skills, *one.loading.skills.borrowed_folders))
    for folder in FOLDERS
}


def needing_a_name(providers: Iterable[str]) -> list[str]:
    return [name for name in providers if "name" in PROVIDERS[name].loading.skills.needs]


def readers_of(folders: Iterable[str]) -> frozenset[str]:
    return frozenset(name for folder in folders for name in _READERS[folder])


@functools.cache
def choose_folders(
    enabled: frozenset[str], allowed: frozenset[str], fixed: frozenset[str], taken: frozenset[str]
) -> tuple[str, ...]:
    """The folders, with `fixed` and without `taken`, that give it once to each enabled agent that is `allowed` it."""
    wanted = enabled & allowed

    def cost(folders: tuple[str, ...]) -> tuple[int, ...]:
        readers = [name for folder in folders for name in _READERS[folder]]
        twice = [name for name in set(readers) if readers.count(name) > 1 and PROVIDERS[name].skill_form.minds_copies]
        unwanted = set(readers) - allowed
        return len(wanted - set(readers)), len(unwanted & enabled), len(twice), len(unwanted), len(folders)

    # An agent's borrowed folder is no place to write to unless that folder's own agent is to have the skill.
    free = [one for one in FOLDERS if one not in fixed | taken and any(one in PROVIDERS[n].skills for n in wanted)]
    choices = (more for count in range(len(free) + 1) for more in itertools.combinations(free, count))
    return min(((*sorted(fixed), *more) for more in choices), key=cost)
