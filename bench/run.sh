#!/usr/bin/env bash
# The benchmark. It sets up what it needs on first use; `--help` lists the sections and options.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

python3 "$here/../tools/environment.py" --dev
exec "$here/../.venv/bin/python" "$here/main.py" "$@"
