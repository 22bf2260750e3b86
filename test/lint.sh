#!/usr/bin/env bash
# Everything that is checked without running the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

python3 tools/environment.py --dev
export PATH="$PWD/.venv/bin:$PATH"

ruff check .
ruff format --check .
mypy
lint-imports --no-logo
shellcheck bin/majordomus .ci/run test/*.sh bench/*.sh test/cases/* share/shell/*.sh
find share/hooks -name "majordomus-*" ! -name "*.js" -exec shellcheck {} +
python tools/derive.py --check
majordomus generate --check
# Among much else, this fails on a dangling guarantee.
majordomus doctor --repository-only
