import fnmatch
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majordomus.errors import Refusal
from majordomus.globs import anchor, covers, expand_braces, needle, overlap

NAMES = ["a", "b", "aa", "ab", "ba", "a.b", "b.a"]
PATHS = ["/".join(names) for depth in (1, 2, 3) for names in itertools.product(NAMES, repeat=depth)]
segments = st.sampled_from([*NAMES, "*", "**", "a*", "*b", "?", "?a", "[ab]", "[!a]*", "*.b", "{a,ba}", "a*b"])
patterns = st.lists(segments, min_size=1, max_size=3).map("/".join)


def brute_force(pattern, path):
    def matches(parts, names, below):
        if not parts:
            return below or not names
        if parts[0] == "**":
            return any(matches(parts[1:], names[skip:], below) for skip in range(len(names) + 1))
        return bool(names) and fnmatch.fnmatchcase(names[0], parts[0]) and matches(parts[1:], names[1:], below)

    return any(matches(one.split("/"), path.split("/"), not one.endswith("*.b")) for one in expand_braces(pattern))


@given(patterns)
def test_covers_agrees_with_brute_force_and_so_do_its_shortcuts(pattern):
    covered = [path for path in PATHS if brute_force(pattern, path)]
    assert [path for path in PATHS if covers(pattern, path)] == covered
    assert all(needle(pattern) in path and f"{path}/".startswith(anchor(pattern)) for path in covered)


@given(patterns, patterns)
def test_overlap_never_misses(one, other):
    assert overlap(one, other) == overlap(other, one)
    if any(brute_force(one, path) and brute_force(other, path) for path in PATHS):
        assert overlap(one, other)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("docs", "docs/x.md", True),
        ("lib/a*.py", "lib/*b.py", True),
        ("lib/*one*", "lib/*other*", True),
        ("lib/a?c*x*y.py", "lib/[ab]b*.py", True),
        ("lib/a*x.py", "lib/a*y.py", False),
        ("lib/auth", "lib/authz", False),
        ("lib/auth*", "lib/authz/x.py", True),
        ("**/*.py", "**/*.md", False),
        ("src/*.py", "src/sub", False),
        ("app/[id]/page.tsx", "app/[id]", True),
        (".", "anything/at/all", True),
    ],
)
def test_overlap_is_decided_on_path_boundaries(one, other, expected):
    assert overlap(one, other) == expected


@given(st.text("ab/*?[]{},!-^.", max_size=14), st.text("ab/[].", max_size=8))
def test_any_text_is_a_pattern_that_covers_itself(pattern, path):
    assert covers(pattern, pattern)
    assert not covers(pattern, path) or overlap(pattern, path)


def test_alternatives_are_bounded():
    with pytest.raises(Refusal, match="more than 64 alternatives"):
        expand_braces("{a,b}" * 40)
