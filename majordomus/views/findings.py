"""The lines that `check`, `finish` and `doctor` report."""

from collections.abc import Iterable

from majordomus.views.json_types import Finding, Findings


def passed(check: str, message: str) -> Finding:
    return {"check": check, "status": "passed", "message": message}


def warning(check: str, message: str) -> Finding:
    return {"check": check, "status": "warning", "message": message}


def failed(check: str, message: str) -> Finding:
    return {"check": check, "status": "failed", "message": message}


def summarise(findings: Iterable[Finding]) -> Findings:
    listed = list(findings)
    return {"passed": all(finding["status"] != "failed" for finding in listed), "findings": listed}
