#!/usr/bin/env bats
# The wrapper's whole contract, against stubs of the agents and of majordomus.
# shellcheck disable=SC2016,SC2030,SC2031
load common

setup() {
  sandbox
  mkdir .ai
  echo 'schema: ai-repository/v1' >.ai/manifest.yaml
  export LOG=$HOME/log PROMPT=$'Start here.\n"$(touch pwned)" `id` *'
  stub majordomus '{ printf "render %s" "$MAJORDOMUS_PROVIDER"; printf " [%s]" "$@"; echo; } >>"$LOG.render"
printf "%s\n" "$PROMPT"; exit "${RENDER_STATUS:-0}"'
  for agent in claude codex gemini; do
    stub $agent '{ printf "%s %s" "${0##*/}" "$MAJORDOMUS_NO_AUTOSTART"; for a; do printf " [%s]" "$a"; done; echo; } >>"$LOG"
exit "${AGENT_STATUS:-0}"'
  done
}

# launch LINE [BEFORE]: source the wrapper and run LINE, in a strict script or, with TERMINAL, as a person would.
launch() {
  rm -f "$LOG" "$LOG.render"
  local script command=("$shell")
  case $shell in
    fish) command+=(--no-config) script="${2:-}"$'\nsource $PROJECT/share/shell/session-start.fish\n'$1 ;;
    *) script=$'set -eu\n'"${2:-}"$'\n. "$PROJECT/share/shell/session-start.sh"\n'$1 ;;
  esac
  [[ $shell != bash ]] || command+=(--norc -O expand_aliases)
  [[ $shell != zsh ]] || command+=(-f)
  printf '%s\n' "$script" >"$HOME/script"
  if [[ ${TERMINAL:-} ]]; then
    run python -c 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))' \
      "${command[@]}" -i -c 'source ~/script' </dev/null
  else
    run "${command[@]}" "$HOME/script" </dev/null
  fi
  launched=$(cat "$LOG")
}

starts_with_the_prompt() {
  for TERMINAL in "" yes; do
    launch claude
    same "$launched" "claude 1 [$PROMPT]"
    same "$(cat "$LOG.render")" "render claude-code [--repo] [$REPO] [prompt] [render] [session-start]"
    same "$status" 0
    [ ! -e pwned ]
  done
  launch codex
  same "$launched" "codex 1 [--] [$PROMPT]"
  launch gemini
  same "$launched" "gemini 1 [--prompt-interactive=$PROMPT]"
}

leaves_a_call_with_arguments_alone() {
  for TERMINAL in "" yes; do
    launch "claude mcp list; claude ''; claude -p 'a b'"
    same "$launched" $'claude 1 [mcp] [list]\nclaude 1 []\nclaude 1 [-p] [a b]'
    [ ! -e "$LOG.render" ]
  done
}

is_plain_outside_a_supervised_repository() {
  mkdir sub/.ai && mv .ai/manifest.yaml sub/.ai/
  for place in "$REPO" "$REPO/sub" "$HOME"; do
    cd "$place" || return
    launch claude
    same "$launched$output" "claude 1"
    [ ! -e "$LOG.render" ]
  done
}

is_plain_when_opted_out_or_without_a_prompt() {
  MAJORDOMUS_NO_AUTOSTART=1 launch claude
  same "$launched" "claude 1"
  RENDER_STATUS=1 launch claude
  same "$launched $status" "claude 1 0"
  PROMPT=$' \n' launch claude
  same "$launched" "claude 1"
  rm "$STUBS/majordomus"
  PATH=${PATH//$PROJECT\/.venv\/bin:/} launch claude
  same "$launched$output" "claude 1"
}

is_plain_when_a_person_pipes_or_redirects() {
  TERMINAL=yes launch 'echo diff | claude; claude | cat; claude >/dev/null; claude </dev/null'
  same "$launched" $'claude 1\nclaude 1\nclaude 1\nclaude 1'
}

keeps_the_exit_status() {
  AGENT_STATUS=7 launch claude
  same "$status" 7
  AGENT_STATUS=9 launch 'claude -p x'
  same "$status" 9
}

never_lets_a_prompt_be_an_option_or_a_subcommand() {
  for PROMPT in "--help me" $'---\ntitle: x' mcp; do
    launch claude
    same "$launched" "claude 1 [ $PROMPT]"
  done
}

adds_the_settings_in_a_subfolder() {
  cd sub || return
  launch claude
  same "$launched" "claude 1 [$PROMPT]"
  mkdir ../.claude ../.gemini && touch ../.claude/settings.json ../.gemini/settings.json
  launch claude
  same "$launched$output" "claude 1 [--settings] [$REPO/.claude/settings.json] [$PROMPT]"
  launch gemini
  same "$output" "majordomus: gemini loads hooks and MCP servers only when started at the repository's root; 'majordomus agents setup --write' mends that"
}

works_in_a_linked_worktree() {
  commit layer
  git worktree add -q "$HOME/linked"
  cd "$HOME/linked" || return
  launch claude
  has "$(cat "$LOG.render")" "[--repo] [$HOME/linked]"
}

keeps_an_alias_working() {
  launch claude "alias claude='claude --flag'"
  same "$launched$output" "claude $([ "$shell" = fish ] || echo 1) [--flag]"
  launch claude "alias claude='$STUBS/codex'"
  same "$launched$output" "codex "
}

launches_once_through_a_shim_that_calls_it_again() {
  mkdir "$HOME/shims"
  printf '#!/usr/bin/env bash\nPATH=${PATH#*:}\n. "$PROJECT/share/shell/session-start.sh"\nclaude\n' >"$HOME/shims/claude"
  chmod +x "$HOME/shims/claude"
  PATH=$HOME/shims:$PATH launch claude
  same "$launched" "claude 1"
  same "$(grep -c render "$LOG.render")" 1
}

leaves_nothing_in_the_shell() {
  case $shell in
    bash) list='compgen -v; compgen -A function' ;;
    zsh) list='print -l ${(k)parameters} ${(k)functions}' ;;
    fish) list='set -n; functions -a' ;;
  esac
  launch "claude; $list"
  has "$output" gemini
  lacks "$output" majordomus_
  lacks "$output" MAJORDOMUS_
}

in_shell() {
  shell=$1
  needs "$shell"
  "$2"
}

for each_shell in bash zsh fish; do
  for promise in starts_with_the_prompt leaves_a_call_with_arguments_alone is_plain_outside_a_supervised_repository \
    is_plain_when_opted_out_or_without_a_prompt is_plain_when_a_person_pipes_or_redirects keeps_the_exit_status \
    never_lets_a_prompt_be_an_option_or_a_subcommand adds_the_settings_in_a_subfolder works_in_a_linked_worktree \
    keeps_an_alias_working launches_once_through_a_shim_that_calls_it_again leaves_nothing_in_the_shell; do
    bats_test_function --description "$each_shell: ${promise//_/ }" -- in_shell "$each_shell" "$promise"
  done
done
