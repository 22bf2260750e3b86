# A throw-away HOME and a disposable repository, under a name that breaks careless quoting.
bats_require_minimum_version 1.5.0
PROJECT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export PROJECT

sandbox() {
  local name
  for name in $(compgen -e); do
    case $name in MAJORDOMUS_* | CLAUDE* | CODEX_* | GEMINI_* | XDG_* | GIT_* | DIRENV_* | ZDOTDIR) unset "$name" ;; esac
  done
  local place
  place=$(cd -P "$BATS_TEST_TMPDIR" && pwd)
  export HOME=$place/home STUBS=$place/stubs REPO="$place/it's \$a \"shop\" é"
  export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com GIT_CONFIG_NOSYSTEM=1
  export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com
  mkdir -p "$HOME" "$STUBS" "$REPO/sub"
  export PATH=$STUBS:$PATH
  cd "$REPO" || return
  git init -q -b main
}

supervised() {
  sandbox
  printf 'test:\n\t@echo tested\n' >Makefile
  majordomus init --provider claude-code --provider codex --provider gemini >/dev/null
  echo 'session: {ensure_server_on_start: false}' >>.ai/repo/policy.yaml
  commit start
}

# A crashed hook is as silent as a content one, so an entry in any fault log fails the case.
teardown() {
  local faults
  faults=$(find "$BATS_TEST_TMPDIR" -path '*/majordomus/faults.log*' -exec cat {} +)
  same "$faults" ""
}

commit() {
  git add -A
  git commit -q --allow-empty -m "$1"
}

needs() {
  command -v "$1" >/dev/null && return
  [[ ${CI:-} != true ]] || { echo "$1 is missing, and CI must not skip" >&2 && return 1; }
  skip "$1 is not installed"
}

stub() {
  printf '#!/bin/sh\n%s\n' "$2" >"$STUBS/$1"
  chmod +x "$STUBS/$1"
}

# Bash 3.2 does not stop a test at a false [[ ]], so assertions are functions.
same() { [[ $1 == "$2" ]] || { printf 'expected: %s\n     got: %s\n' "$2" "$1" >&2 && return 1; }; }
has() { [[ $1 == *"$2"* ]] || { printf 'no "%s" in: %s\n' "$2" "$1" >&2 && return 1; }; }
lacks() { [[ $1 != *"$2"* ]] || { printf '"%s" is in: %s\n' "$2" "$1" >&2 && return 1; }; }
