#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031
load common

setup() {
  supervised
  # direnv itself cannot load from a path that has a $ or a double quote.
  mv "$REPO" "${REPO%/*}/it's a shop" && REPO="${REPO%/*}/it's a shop" && cd "$REPO" || return
}

@test "direnv loads the root, the paths and the variables, as text" {
  needs direnv
  printf '%s\n' 'env: {path: [my bin], variables: {APP_ENV: "$(touch pwned) it'\''s", PORT: 8080}}' >>.ai/repo/policy.yaml
  majordomus generate
  direnv allow
  run -0 --separate-stderr direnv exec . sh -c 'printf "%s|" "$MAJORDOMUS_ROOT" "$APP_ENV" "$PORT" "${PATH%%:*}"'
  same "$output" "$REPO|\$(touch pwned) it's|8080|$REPO/my bin|"
  # shellcheck disable=SC2154
  same "$(grep -c 'majordomus: .* on main, server absent' <<<"$stderr")" 1
  [ ! -e pwned ]
}

@test "without majordomus, .envrc still loads and says nothing" {
  needs direnv
  direnv allow
  PATH=${PATH//$PROJECT\/.venv\/bin:/} DIRENV_LOG_FORMAT='' run -0 direnv exec . printenv MAJORDOMUS_ROOT
  same "$output" "$REPO"
}

@test "env export never fails, and each shell reads it" {
  echo 'broken: [' >>.ai/repo/policy.yaml
  run -0 majordomus env export --shell direnv
  has "$output" "the policy is broken"
  run -0 majordomus --repo "$HOME" env export --shell bash
  same "$output" ""
  for shell in bash zsh fish; do
    needs $shell
    majordomus env export --shell $shell >"$HOME/exports"
    run -0 $shell -c 'source ~/exports; printenv MAJORDOMUS_ROOT'
    same "$output" "$REPO"
  done
}

@test "worktree create carries over direnv's approval of the same content, and of nothing else" {
  needs direnv
  allowed() { (cd "$1" && direnv exec . true 2>/dev/null); }
  run ! allowed "$(majordomus worktree create never-approved)"
  direnv allow
  allowed "$(majordomus worktree create same)"
  echo 'export MORE=1' >>.envrc && direnv allow
  run ! allowed "$(majordomus worktree create different)"
}

set_up_shell() {
  needs "$1"
  stub claude 'printf "claude got: %s" "$1"'
  [ "$1" != zsh ] || echo 'autoload -Uz compinit && compinit -u' >"$HOME/.zshrc"
  SHELL=$(command -v "$1") run -0 majordomus doctor
  has "$output" "does not reach the wrapper"
  majordomus shell setup --shell "$1" --write
  run -0 majordomus shell setup --shell "$1" --write
  has "$output" "has the lines already"
  SHELL=$(command -v "$1") run -0 majordomus doctor
  has "$output" "an interactive $1 reaches the wrapper"

  run -0 python "$BATS_TEST_DIRNAME/../type_into.py" "$1" $'claude\r' 'claude got: Start a session' \
    $'majordomus contin\t' uity
  stub majordomus 'touch "$HOME/python-started"'
  run -0 python "$BATS_TEST_DIRNAME/../type_into.py" "$1" $'echo op"en"ed\r' opened
  [ ! -e "$HOME/python-started" ]
}

for each_shell in bash zsh fish; do
  bats_test_function --description "shell setup gives $each_shell the wrapper and completion, and starts no Python" \
    -- set_up_shell "$each_shell"
done

@test "doctor says when an alias bypasses the wrapper" {
  echo "alias claude='claude --flag'" >"$HOME/.bashrc"
  majordomus shell setup --shell bash --write
  SHELL=$(command -v bash) run -0 majordomus doctor
  has "$output" 'your alias `claude` bypasses the wrapper'
}
