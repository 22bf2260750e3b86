# yaml-language-server: $schema=../policy.schema.json
# After a change here, run `bin/majordomus generate`.
version: 1

project:
  name: majordomus
  summary: A Python toolkit that wires coding agents into a git repository. docs/architecture.md maps the code.

commands:
  test: bash test/run.sh
  lint: bash test/lint.sh

# This repository wires nobody's agent: it exports the hooks to share/ instead.
providers:
  claude-code: {hooks: false, mcp: false}
  codex: {hooks: false, mcp: false}
  gemini: {hooks: false, mcp: false}
export: share

env:
  path: [bin]

verification:
  commands: [lint, test]
