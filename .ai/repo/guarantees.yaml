guarantees:
  - id: session-start-prompt
    statement: A bare claude, codex or gemini starts with the repository's prompt, and any other call is untouched.
    files: [share/shell, test/cases/3221_a_bare_session_start_joins_the_cluster.bats]
    test: bash test/run.sh 3221

  - id: briefing-freshness
    statement: Every surface says truly how git has moved since a session was briefed.
    files: [majordomus/git/label.py, majordomus/sessions/first_briefing.py, test/cases/127_briefing_freshness.bats]
    test: bash test/run.sh 127

  - id: safe-to-try
    statement: init loses nothing, and remove gives the user's bytes back.
    files: [majordomus/generate, majordomus/jsonc]
    test: bash test/run.sh tests/generate/test_guest.py

  - id: hooks-never-harm
    statement: Whatever is broken, a hook exits 0 in time and prints nothing that an agent would misread.
    files: [majordomus/capture.py, majordomus/hooks, majordomus/state/database.py, templates/shim.sh.j2]
    test: bash test/run.sh tests/hooks/test_harmless.py

  - id: agents-see-each-other
    statement: The real agents get each other's handovers, and a warning before their edits collide.
    files: [majordomus/providers, majordomus/overlap, majordomus/lifecycle]
    test: bash test/run.sh tests/agents/test_together.py
