- id: majordomus-generate
  name: majordomus generate --check
  description: Fail if a generated file is out of date or was edited by hand.
  entry: majordomus generate --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: majordomus-check
  name: majordomus check
  description: Fail on a change outside the announced scope, or on a blocking rule's check.
  entry: majordomus check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
