import pytest

from majordomus.generate.project_commands import detect_commands
from majordomus.generate.project_tasks import mise_tasks, taskfile_tasks
from majordomus.layer.reader import Reader

MISE = '[tasks]\nbuild = "x"\n[tasks.unit]\nalias = "test"\n[tasks.lint]\nhide = true\n'
TASKFILE = "includes: {docs: ./docs}\ntasks:\n  test: echo\n  lint: {internal: true}\n  b: {aliases: [build]}\n"
MENTIONS = '# pytest\n[project]\nkeywords = ["ruff"]\ndependencies = ["mypy-extensions", "types-pytest"]\n'
CARGO = {"build": "cargo build", "test": "cargo test"}
GO = {"build": "go build ./...", "test": "go test ./..."}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".config/mise.toml": MISE}, {"build": "mise run build", "test": "mise run test"}),
        ({"mise.local.toml": MISE}, {}),
        ({"taskfile.dist.yaml": TASKFILE}, {"build": "task build", "test": "task test"}),
        ({"Taskfile.yml": "tasks: [", "mise.toml": "tasks = 3", "pyproject.toml": "["}, {}),
        ({"pyproject.toml": MENTIONS}, {}),
        ({"pyproject.toml": '[dependency-groups]\ndev = ["Ruff>=1", {include-group = "a"}]'}, {"lint": "ruff check ."}),
        ({"justfile": "[private]\n[unix]\nlint:\n  x\ntest:\n  x\n"}, {"test": "just test"}),
        ({"Makefile": ".PHONY: test lint\nlint:\n\tx\n"}, {"lint": "make lint"}),
        ({"package.json": '{"scripts": {"test": "echo Error: no test specified && exit 1"}}'}, {}),
        ({"Cargo.toml": "[lints.clippy]\nall = 'deny'"}, CARGO | {"lint": "cargo clippy"}),
        ({"go.mod": "", ".github/workflows/a.yml": "# go vet"}, GO),
        ({"go.mod": "", ".github/workflows/a.yml": "- run: go vet ./..."}, GO | {"lint": "go vet ./..."}),
    ],
)
def test_only_the_commands_that_the_repository_has(bare, files, expected):
    bare.write(files)
    assert detect_commands(Reader(str(bare.root))) == expected


def test_every_task_that_runs_is_known_from_a_subfolder(bare):
    scripts = {"mise-tasks/check/_default": "", "mise-tasks/db/seed.sh": "#MISE hide=true\n"}
    bare.write({"mise.toml": MISE, "Taskfile.yml": TASKFILE, "mise-tasks/fmt": "not executable", "a/b": "", **scripts})
    for path in scripts:
        (bare.root / path).chmod(0o755)
    reader, folder = Reader(str(bare.root)), str(bare.root / "a")
    assert set(mise_tasks(reader, folder)) == {"build", "unit", "test", "lint", "check", "db:seed", "db:seed.sh"}
    assert set(mise_tasks(reader, folder, offered=True)) == {"build", "unit", "test", "check"}
    assert taskfile_tasks(reader, folder) == ["test", "b", "build", "docs*"]


def test_an_ignored_file_gives_no_names(bare):
    bare.write({".gitignore": "*.toml\n*.yml\n", "mise.toml": MISE, "Taskfile.yml": TASKFILE})
    reader = Reader(str(bare.root))
    assert mise_tasks(reader, reader.root) == taskfile_tasks(reader, reader.root) == ["*"]


def test_doctor_checks_that_a_task_exists(repo):
    repo.write(
        {
            "mise.toml": MISE,
            "Taskfile.yml": TASKFILE,
            "AGENTS.md": "`mise run lint`, `mise run tset`, `task docs:a`, `task lint`\n",
        }
    )
    repo.run("generate")
    report = repo.run("doctor", "--repository-only").out
    assert "no mise task 'tset'" in report and "no Taskfile task 'lint'" in report
    assert "mise task 'lint'" not in report and "docs:a" not in report
