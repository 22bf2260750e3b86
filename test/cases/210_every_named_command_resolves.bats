#!/usr/bin/env bats
# shellcheck disable=SC2016
load common

setup() { supervised; }

@test "every command that the generated files name runs" {
  needs make
  local ran=0 command
  while IFS= read -r command <&3; do
    [[ $command != *finish* ]] || majordomus question answer 1 yes
    run -0 bash -c "${command//PATH.../sub}"
    ran=$((ran + 1))
  done 3< <(cat AGENTS.md .claude/commands/session-start.md | grep -o '`[^`]* [^`]*`' | tr -d '`')
  [ "$ran" -ge 10 ]
  run -0 majordomus doctor --repository-only
}

@test "a planted subcommand, option or value fails doctor, with its file and line" {
  for bad in 'majordomus pears' 'majordomus session lst' 'majordomus peers --json' 'majordomus finish --outcome done'; do
    printf 'First.\nThen run `%s`.\n' "$bad" >.ai/repo/prompts/planted.md
    majordomus generate
    run -1 majordomus doctor --repository-only
    has "$output" ".ai/repo/prompts/planted.md:2: \`$bad\`"
  done
}

@test "a planted make target fails doctor, and nothing is run to find out" {
  printf 'tests:\n\ttrue\nRAN := $(shell touch ran)\n' >Makefile
  run -1 majordomus doctor --repository-only
  has "$output" "there is no make target 'test'; did you mean 'tests'?"
  [ ! -e ran ]
}
