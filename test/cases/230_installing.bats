#!/usr/bin/env bats
# The main job, from each way of getting the program, outside this checkout.
load common

setup_file() {
  # The files as they are now, committed or not, with no environment built.
  export CLONE=$BATS_FILE_TMPDIR/clone UV_CACHE_DIR=$BATS_FILE_TMPDIR/uv REAL_HOME=$HOME
  mkdir "$CLONE"
  (cd "$PROJECT" && git ls-files -z -co --exclude-standard | tar -cf - --null -T -) | tar -xf - -C "$CLONE"
  git -C "$CLONE" init -q
  git -C "$CLONE" add -A
  git -C "$CLONE" -c user.name=test -c user.email=test@example.com commit -qm snapshot
}

setup() {
  UV=$(command -v uv) PYTHON=$(python -c 'import os, sys; print(os.path.realpath(sys.executable))')
  sandbox
  PATH=$HOME/bin:${PATH//$PROJECT\/.venv\/bin:/}
  ln -s "$PYTHON" "$STUBS/python3"
  export UV_TOOL_DIR=$HOME/tools UV_TOOL_BIN_DIR=$HOME/bin UV_PYTHON=$PYTHON
}

# Installers keep the real HOME, where the index and its certificates are configured.
installer() { HOME=$REAL_HOME "$@"; }

does_the_main_job() {
  same "$(command -v majordomus)" "$HOME/bin/majordomus"
  majordomus init --provider claude-code
  majordomus shell setup --shell bash --write
  # shellcheck disable=SC2016
  stub claude 'printf "%s" "$1"'
  run -0 bash -c '. ~/.bashrc; claude'
  has "$output" "Start a session in"
  run -0 majordomus doctor
  has "$output" "Claude Code's 6 hooks run"
  url=$(majordomus serve ensure | grep -o 'http://[^ ]*')
  run python3 -c 'import sys, urllib.request as r; print(r.build_opener(r.ProxyHandler({})).open(sys.argv[1]).read())' "$url/manual"
  majordomus serve stop
  has "$output" "getting-started.md"
}

@test "uv tool install of the wheel" {
  installer "$UV" build -q --wheel --out-dir "$HOME/dist" "$CLONE"
  installer "$UV" tool install -q "$HOME"/dist/*.whl
  does_the_main_job
}

@test "uv tool install of a git URL" {
  installer "$UV" tool install -q "git+file://$CLONE"
  does_the_main_job
}

@test "bin/majordomus generate, in a fresh clone" {
  cd "$CLONE" || return
  rm share/shell/session-start.sh
  run -0 installer bin/majordomus generate
  has "$output" "create  share/shell/session-start.sh"
  same "$(git status --porcelain)" ""
}
