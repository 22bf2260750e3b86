"""Which templates are spared the child process and its limits."""

import pytest

from majordomus.layer.sandbox import only_names_values


def test_a_template_that_only_names_values_is_spared():
    assert only_names_values("In {{ project.name }}, run {{commands.test}}. {braces} are text.")


@pytest.mark.parametrize(
    "source",
    [
        "{{ a }}{% for x in a %}{% endfor %}",
        "{{ 9 ** 9 ** 9 }}",
        "{{ a | center(10000000000) }}",
        "{{ lipsum(10000000000) }}",
        "{{{ a }}: range(99999) | list} }}",
        '{{ "{{ a }}" * 99999 }}',
        "{{ a }}" * 51,
        "{{ a }}" + " " * 100_000,
    ],
    ids=lambda source: source[:30],
)
def test_any_other_is_not(source):
    assert not only_names_values(source)
