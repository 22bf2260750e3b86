"""The layer's rules as a provider's rule files."""

from collections.abc import Iterator

from majordomus.generate.artifacts import File, marker
from majordomus.layer.rules import Rule
from majordomus.providers.formats.markdown import markdown
from majordomus.providers.parts import Rules
from majordomus.providers.provider import Provider
from majordomus.text import one_line


def rule_files(form: Rules, rules: list[Rule], inlined: set[str], providers: list[Provider]) -> Iterator[File]:
    """`inlined` names the rules that this provider's bootstrap holds whole."""
    borrowers = [one.rules for one in providers if one.rules and one.rules.borrowed_folder == form.folder]
    for rule in rules:
        on_request = rule.header.on_request and not rule.paths
        if not rule.is_active or not rule.text or (on_request and not form.can_be_on_request):
            continue
        description = one_line(rule.header.description or (rule.summary if on_request else ""), 2000)
        header = form.write_header(description, rule.paths, on_request)
        header += [other.hiding_line for other in borrowers]  # They have files of their own.
        if rule.name in inlined and form.hiding_line:
            header.append(form.hiding_line)
        path = form.path(rule.name)
        if rule.name in inlined and not form.repeats_bootstrap:
            placeholder = f"<!-- {marker(rule.file)} The instruction file holds this rule. -->\n"
            yield File(path, placeholder.encode(), rule.file, alone=markdown(header, "", rule.text).encode())
        else:
            yield File(path, markdown(header, marker(rule.file), rule.text).encode(), rule.file)
