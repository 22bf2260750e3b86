#!/usr/bin/env bash
# The one test command. It sets up what it needs on first use.
#
#   bash test/run.sh           everything
#   bash test/run.sh 3221      one case of test/cases/, by name or prefix
#   bash test/run.sh server    the pytest modules whose path holds that word
set -euo pipefail
cd "$(dirname "$0")/.."

python3 tools/environment.py --dev
if ! cmp -s test/package-lock.json test/node_modules/installed-lock.json; then
  npm ci --prefix test --ignore-scripts --no-audit --no-fund --loglevel=error
  cp test/package-lock.json test/node_modules/installed-lock.json
fi
export PATH="$PWD/.venv/bin:$PATH"
bats=test/node_modules/bats/bin/bats

# The real agents run only where nothing can leave the machine. Elsewhere their tests skip, by name.
isolated() {
  if bash test/isolate.sh true 2>/dev/null; then bash test/isolate.sh "$@"; else "$@"; fi
}

shopt -s nullglob
if (($#)); then
  cases=(test/cases/"${1%.bats}"*.bats)
  if ((${#cases[@]})); then
    exec "$bats" --print-output-on-failure "${cases[@]}"
  fi
  modules=()
  for module in tests/test_*.py tests/*/test_*.py; do
    [[ $module != *"$1"* ]] || modules+=("$module")
  done
  if ((${#modules[@]} == 0)); then
    echo "test/run.sh: no case is named '$1'; see test/cases/ and tests/" >&2
    exit 2
  fi
  if [[ ${modules[*]} == *tests/agents/* ]]; then isolated pytest "${modules[@]}" "${@:2}"; else pytest "${modules[@]}" "${@:2}"; fi
  exit
fi

status=0
"$bats" --print-output-on-failure test/cases || status=1
pytest --numprocesses auto --ignore tests/agents || status=1
isolated pytest tests/agents || status=1
exit "$status"
