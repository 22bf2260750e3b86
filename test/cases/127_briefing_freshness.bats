#!/usr/bin/env bats
# `context`, `session context` and `doctor` agree on how git has moved since a session was briefed.
load common

setup() {
  supervised
  start one
}

start() {
  printf '{"session_id": "%s", "cwd": "."}' "$1" | majordomus capture session --provider claude-code --event start >/dev/null
  export MAJORDOMUS_SESSION=$1
  FROZEN=$(majordomus session context --path)
  cp "$FROZEN" "$HOME/original"
}

# everywhere LABEL COMMITS DOCTOR_STATUS
everywhere() {
  local words=$1
  [ "$2" = null ] || words="$1 by $2 commit"
  run -0 majordomus context --format json
  has "$output" "\"label\": \"$1\""
  has "$output" "\"commits\": $2"
  for surface in context "session context" "doctor --repository-only"; do
    # shellcheck disable=SC2086
    run majordomus $surface
    has "$output" "claude-code:$MAJORDOMUS_SESSION: $words"
    [ "$2" != null ] || lacks "$output" "$1 by"
  done
  same "$status" "$3"
}

unchanged() { cmp "$FROZEN" "$HOME/original"; }

@test "exact: nothing warns" {
  has "$(cat "$FROZEN")" "head: $(git rev-parse HEAD)"$'\nbranch: main\n'
  everywhere exact null 0
  lacks "$output" warning
  lacks "$(majordomus context)" Warning
  unchanged
}

@test "advanced: with the number of commits" {
  commit two && commit three
  everywhere advanced 2 0
  unchanged
}

@test "diverged: the head was rewritten, and then is gone" {
  git commit -q --amend -m rewritten
  everywhere diverged null 0
  git reflog expire --expire=now --all && git gc -q --prune=now
  everywhere diverged null 0
  unchanged
}

@test "different_context: another branch, and context warns" {
  git switch -qc other && commit two
  everywhere different_context null 0
  has "$(majordomus context)" "Warning: "
  git switch -q main
  everywhere exact null 0
  unchanged
}

@test "unknown: no head or no branch, and only this fails doctor" {
  for key in head branch; do
    grep -v "^$key:" "$HOME/original" >"$FROZEN"
    everywhere unknown null 1
  done
}

@test "a missing document is reported as missing" {
  rm "$FROZEN"
  everywhere missing null 0
  [ ! -e "$FROZEN" ]
}

@test "a resume or a compaction does not rewrite the document" {
  commit two
  echo '{"session_id": "one", "cwd": ".", "source": "compact"}' | majordomus capture session --provider claude-code --event start
  everywhere advanced 1 0
  unchanged
}

@test "no commit yet, a detached head and a shallow clone get true labels" {
  commit two
  git clone -q --depth 1 "file://$REPO" "$HOME/shallow"
  git switch -q --detach && start detached
  everywhere exact null 0
  commit three
  everywhere advanced 1 0

  git checkout -q --orphan unborn && start unborn
  everywhere exact null 0
  commit first
  everywhere advanced 1 0

  cd "$HOME/shallow" && start shallow
  commit more
  everywhere advanced 1 0
  git -C "$REPO" switch -q main && git -C "$REPO" commit -q --allow-empty -m upstream
  git fetch -q --depth 1 && git reset -q --hard origin/main
  everywhere advanced 1 0
}
