"""The index spares comparisons, and changes no result."""

import itertools
import random
from types import SimpleNamespace

import pytest

from majordomus.overlap import pairs
from majordomus.overlap.holders import Hold

NAMES = ["a", "b", "ab", "ba", "aab", "a.b", "b.a", "ab.b", "[ab]", "{a,b}", "a]"]
WILDCARDS = ["*", "**", "**", "a*", "*b", "?", "?a", "[!a]*", "*.a", "*.b", "a*.b", "a*b", "*a*", "[ab]*.a"]
BRACES = ["{a,ba}", "*.{a,b}", "{a,*.b}", "{a/b,b}", "{**,a}", "{a,b/*.a}", "{a,{b,ab}}*", "{a", "b}", "{,a}b"]
FILES = ["a.b", "b.a", "a/a", "a/a.b", "b/ab.b", "ab/b/a"]


@pytest.fixture
def space(tmp_path):
    for path in FILES:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    return SimpleNamespace(root=tmp_path, settings=SimpleNamespace(on_overlap="warn"), ignores=lambda path: False)


def hold(holder, path, by="scope"):
    return Hold(SimpleNamespace(key=f"task {holder}"), path, by, 0, "")


def random_hold(chance):
    by = chance.choice(["scope", "scope", "scope", "edit"])
    names = NAMES if by == "edit" else chance.choice([NAMES, NAMES + WILDCARDS, NAMES + WILDCARDS + BRACES])
    path = "/".join(chance.choices(names, k=chance.randint(1, 4)))
    if by == "scope" and chance.random() < 0.1:
        path = chance.choice([".", *FILES])
    return hold(chance.randrange(4), path, by)


@pytest.mark.parametrize("holder", [None, "task 0"])
@pytest.mark.parametrize("seed", range(10))
def test_the_index_loses_no_pair_and_repeats_none(space, seed, holder):
    chance = random.Random(seed)
    holds = [random_hold(chance) for _ in range(120)]
    every_pair = [
        (one, other)
        for one, other in itertools.combinations(holds, 2)
        if one.holder != other.holder and holder in (None, one.holder.key, other.holder.key)
    ]
    candidates = list(pairs._candidates(space, holds, holder))

    def colliding(among):
        return sorted(sorted(map(id, pair)) for pair in among if pairs._collide(space, *pair))

    assert colliding(candidates) == colliding(every_pair)
    assert all(holder in (None, one.holder.key) for one, _ in candidates)


@pytest.mark.parametrize(
    "shapes",
    [
        ["src/**/name#_*.py"],
        ["src/*.ext#"],
        ["src/a#_*"],
        ["src/**/part#/*.py"],
        ["src/{a,b}#/*.{py,md}"],
        ["{src/a#,lib/b#}/*.py"],
        ["src/*_#.py", "src/*/*_#_*/*.ext#"],
    ],
)
def test_thousands_of_patterns_in_one_folder_are_not_compared(space, shapes):
    holds = [hold(number % 50, shapes[number % len(shapes)].replace("#", str(number))) for number in range(2000)]
    assert not list(pairs._candidates(space, holds, None))


def test_a_claimed_file_is_not_compared_with_patterns_for_other_files(space):
    assert not list(pairs._candidates(space, [hold(1, "a/a.b"), hold(2, "**/*.py")], None))
