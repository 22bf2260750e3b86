from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majordomus.errors import Refusal
from majordomus.layer.documents import Document
from majordomus.layer.flat_yaml import read_flat
from majordomus.layer.front_matter import Page
from majordomus.layer.rules import RuleHeader, parse_rule

SIGNS = st.sampled_from([*"ab1 é:#,-[]{}'\"\\*&!|>%@`~\t\n\x85\u2028\ufeff", "null", "Null", "true", "1.10", ", "])
WORDS = st.lists(SIGNS, max_size=3).map("".join)
TEXTS = st.builds(str.format, st.sampled_from(["{}", "a{}", '"{}"']), WORDS)
KEYS = st.sampled_from(["id", "class", "severity", "paths", "manual", "title", "null", "x-a", "x-majordomus", "<<"])
PAIRS = st.builds(
    str.format,
    st.sampled_from(["{0}: {1}\n", "{0}: [{1}, {2}]\n", "{0}:\n  - {1}\n  - {2}\n", "{0}: {1}\n  {2}\n"]),
    KEYS,
    TEXTS,
    TEXTS,
)
FRONTS = st.lists(PAIRS, min_size=1, max_size=2).map("".join)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("title: Short names\nmanual: true\n", {"title": "Short names", "manual": "true"}),
        ('paths: ["a, b", "*.c"]\n', {"paths": ["a, b", "*.c"]}),
        ('paths:\n  - src/**\n  - "*.c"\nid: ""\n', {"paths": ["src/**", "*.c"], "id": ""}),
        ("id: a\nid: b\n", None),
        ("id: null\n", None),
        ("id: a # b\n", None),
        ("id: a\n  b\n", None),
    ],
)
def test_it_reads_only_the_plainest(text, fields):
    assert read_flat(text) == fields


@settings(max_examples=300, deadline=None)
@given(FRONTS)
def test_it_agrees_with_the_parser(text):
    if (flat := read_flat(text)) is not None:
        assert flat == Document(text, "f").as_type(dict[str, Any])


@settings(max_examples=300, deadline=None)
@given(FRONTS)
def test_a_rule_is_the_same_by_either_way(front):
    def outcome(read):
        try:
            return read()
        except Refusal as refusal:
            return str(refusal)

    text = f"---\n{front}---\nText\n"
    parsed = outcome(lambda: Page(text, "rules/a.md").header().as_type(RuleHeader))
    assert outcome(lambda: parse_rule("a.md", text, "rules").header) == parsed
