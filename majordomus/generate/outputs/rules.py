"""The layer's rules as a provider's rule files, written so that no agent gets one twice."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from majordomus.generate.artifacts import HELD_ELSEWHERE, File, marker, placeholder
from majordomus.layer.rules import Rule
from majordomus.providers.formats.markdown import markdown
from majordomus.providers.parts import Rules
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.text import one_line


def rule_files(provider: Provider, rules: list[Rule], held: Mapping[str, set[str]]) -> Iterator[File]:
    """`held` has, for each provider of the policy, the rules that its instruction files hold whole."""
    if not (form := provider.rules):
        return
    borrowers = {
        name: other for name in held if (other := PROVIDERS[name].rules) and other.borrowed_folder == form.folder
    }
    for rule in rules:
        if rule.is_given_to(provider.id) and _has_form_for(provider, rule):
            yield _held_elsewhere(form, rule) if rule.name in held[provider.id] else _file(form, rule, borrowers)


def _has_form_for(provider: Provider, rule: Rule) -> bool:
    return provider.rules is not None and (provider.rules.can_be_on_request or rule.applies in ("always", "by path"))


def needs_no_bootstrap(provider: Provider, rule: Rule) -> bool:
    """Whether it finds the rule in a file of its own, in every mode."""
    is_hidden = provider.rules and provider.rules.hiding_line and rule.applies == "on request"
    return _has_form_for(provider, rule) and not is_hidden


def _file(form: Rules, rule: Rule, borrowers: Mapping[str, Rules]) -> File:
    """The rule's file. It is hidden from `borrowers`, the other providers that read this folder."""
    hiding = [other.hiding_line for other in borrowers.values()]
    if form.hiding_line and rule.applies in ("on request", "manual"):
        hiding.append(form.hiding_line)  # The mode that the line is for would send this on every turn.
    header = _header(form, rule)
    content = markdown(header + hiding, marker(rule.file), rule.text).encode()
    alone = markdown(header, "", rule.text).encode() if hiding else None
    return File(
        form.path(rule.name), content, rule.file, alone=alone, would_repeat=any(map(rule.is_given_to, borrowers))
    )


def _held_elsewhere(form: Rules, rule: Rule) -> File:
    """The file of a rule that an instruction file holds already: kept from loading, or else a placeholder."""
    file = File(form.path(rule.name), b"", rule.file, alone=_plain(form, rule), would_repeat=True)
    if form.hiding_line:
        header = [*_header(form, rule), form.hiding_line]
    elif form.can_be_on_request:
        header = form.write_header("", [], True)
    else:
        return replace(file, content=placeholder(rule.file), is_placeholder=True)
    return replace(file, content=markdown(header, f"{marker(rule.file)} {HELD_ELSEWHERE}", rule.text).encode())


def _plain(form: Rules, rule: Rule) -> bytes:
    return markdown(_header(form, rule), "", rule.text).encode()


def _header(form: Rules, rule: Rule) -> list[str]:
    if rule.applies == "manual":  # With a description, an agent would fetch it by itself.
        return form.write_header("", [], True)
    on_request = rule.applies == "on request"
    description = one_line(rule.header.description or (rule.summary if on_request else ""), 2000)
    return form.write_header(description, rule.paths, on_request)
