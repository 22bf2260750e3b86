"""Every token here is made up, and put together so that no scanner takes this file for a leak."""

import subprocess
import sys

import pytest

from majordomus.credentials import credential_in, credential_in_server

NOISE = "a1B2c3D4e5" * 5


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("ghp" + "_" + NOISE[:36], "a GitHub token"),
        ("line\\nghs" + "_" + "a" * 36, "a GitHub token"),
        ("github_pat" + "_11" + NOISE, "a GitHub token"),
        ("glpat" + "-" + NOISE[:20], "a GitLab token"),
        ("xoxb" + "-1234567890-" + NOISE[:24], "a Slack token"),
        ("xoxb" + "-1234567890", "a Slack token"),  # The shortest of all.
        ("AKIA" + NOISE[:16].upper(), "an AWS access key"),
        ("AIza" + NOISE[:35], "a Google key"),
        ("sk-" + "proj-" + NOISE, "an OpenAI key"),
        ("sk-" + NOISE[:48], "an OpenAI key"),
        ("sk-" + "ant-api03-" + NOISE, "an Anthropic key"),
        ("sk_" + "live_" + NOISE[:24], "a Stripe key"),
        ("npm" + "_" + NOISE[:36], "an npm token"),
        ("pypi-" + "AgE" + NOISE, "a PyPI token"),
        ("hf" + "_" + NOISE[:34], "a Hugging Face token"),
        (".".join(["eyJ" + NOISE, "eyJ" + NOISE, NOISE]), "a JSON web token"),
        ("-----BEGIN OPENSSH " + "PRIVATE KEY-----", "a private key"),
        ("https://hooks.slack" + ".com/services/T0123/B0123/" + NOISE[:24], "a webhook's address"),
        ("https://discord" + ".com/api/webhooks/123456/" + NOISE, "a webhook's address"),
        ("postgres://user:pw@db.example/shop", "a password in a URL"),
        ("redis://:hunter@cache.example", "a password in a URL"),
        ("amqp://me@example.com:hun/ter@queue.example", "a password in a URL"),
        (f"https://{NOISE}@git.example/shop", "a token in a URL"),
        ("root:hunter@tcp(db.example:3306)/shop", "a password in a connection string"),
        ("jdbc:oracle:thin:scott/tiger@db.example:1521", "a password in a connection string"),
        ("Server=db;User Id=sa;Password=hunter;", "a password"),
        ("-H 'Authorization: Bearer hunter'", "an Authorization header"),
        ('{"Authorization": "Basic dXNlcjpodW50ZXI="}', "an Authorization header"),
        ("mysql -u root -phunter shop", "a password on a command line"),
        ("curl -s -u me:hunter https://shop.example", "a password on a command line"),
        ("export DB_PW=hunter", "a password"),
        ("PGPASSWORD='hunter' psql", "a password"),
        ('{"password": "hunter"}', "a password"),
        ("the admin password is hunter22", "a password"),
        ("--password hunter22", "a password"),
        ("AWS_SECRET_ACCESS_KEY=" + NOISE[:20] + "/" + NOISE[:19], "the value of a secret"),
        ("STRIPE_SECRET=hunter", "the value of a secret"),
        ("GH_PAT=hunter", "the value of a secret"),
        ("NPM_AUTH=hunter", "the value of a secret"),
        ("DB_CREDENTIALS=hunter", "the value of a secret"),
        ("Bearer " + NOISE[:24], "a bearer token"),
        ("Authorization: Bot hunter", "an Authorization header"),
        ("apiKey: " + NOISE[:24], "the value of a secret"),
        ("https://shop.example/?access_token=" + NOISE[:12], "the value of a secret"),
    ],
)
def test_prose_with_a_credential(text, kind):
    assert [credential_in(one) for one in (text, f"Deploy with `{text}`, then test.\n")] == [kind, kind]


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 11435e2, see 9abe8011435e2d63e95f95fba86e70ea1d9abe80 and 123e4567-e89b-12d3-a456-426614174000",
        "src/auth/token.py:120 and /var/lib/app/secrets/api_key.txt; token: src/auth/token.py:120",
        "token: refresh it. Password: ask Dana. The secret is out. The password is base64-encoded",
        "PASSWORD=$VAR TOKEN=${TOKEN} SECRET=$(pass show x) API_KEY=<your key> DB_PW=... GH_TOKEN=ghp_xxx",
        'API_KEY=your-key-here PASSWORD=*** TOKEN={{ token }} SECRET="" API_KEY= KEY=value PASS=12 FAIL=0',
        "postgres://user:${PW}@db/shop postgres://user:<password>@db mysql://USER:PASSWORD@HOST postgres://me@db:5432",
        "git@github.com:org/repo.git ssh://git@host:22/repo http://localhost:3000/@scope/pkg mailto:me@example.com",
        "mkdir -p build && docker run -p8080:80 -u 1000:1000 node:20@sha256:0123 && mysql -u root -p shop",
        "Send Authorization: Bearer <token>, or Authorization: Bearer $TOKEN; the Authorization: Bearer header",
        "token = get_token(); login(password=password, token=self.token, api_key=None, max_tokens=4096)",
        "password: str, token: Optional[str], password = os.environ['PW'], secret=settings.SECRET_KEY",
        "GOOGLE_APPLICATION_CREDENTIALS=./key.json PWD=/srv/app TOKEN_TTL=3600 primary_key=id cache_key=user42",
        "Tokens start with ghp_ or sk-; see task-sk-learn-pipeline-refactoring and npm_config_registry",
        "Tests pass: 120/120. Second pass: utf8-cleanup. Use --token to log in, or --password-stdin",
    ],
)
def test_ordinary_notes(text):
    assert credential_in(text) is None


def command(line):
    program, *arguments = line.split()
    return {"command": program, "args": arguments}


@pytest.mark.parametrize(
    ("server", "place"),
    [
        *(
            ({"command": "x", "env": {name: value}}, f"env.{name}")
            for name, value in [
                ("API_KEY", "hunter"),
                ("API_KEY", "${API_KEY:-hunter}"),
                ("ANYTHING", "hunter2-Zx"),
                ("DB_PW", "hunter"),
                ("DBPASS", "hunter"),
                ("PIN", "4711"),
                ("DATABASE", "me:hunter@tcp(db)/shop"),
                ("DATABASE", "host=db password=hunter"),
                ("DATABASE_URL", "postgres://me:${PW:-hunter}@db/shop"),
                ("EXTRA", '{"Authorization": "Bearer hunter"}'),
            ]
        ),
        *(
            (command(line), "an argument")
            for line in [
                "x --token hunter",
                "x --password=hunter",
                "x -password hunter",
                "x -phunter",
                "x -pPASSWORD",
                "npx -y db-server -p hunter",
                "x postgres://me:hunter@localhost/db",
                "x postgres://me:PASSWORD@localhost/db",
                "x user:pw@tcp(db:3306)/shop",
                "x --db=me:hunter@db",
                "x scott/tiger@db:1521/shop",
                "x Server=db;Uid=sa;Pwd=hunter",
                "x -u me:hunter",
                "x --user=me:hunter",
                "docker run -e DB_PW=hunter image",
                "docker run --env=apiKey=hunter image",
                'x --config {"apiKey":"hunter"}',
                'x --config {\\"db\\":{\\"pw\\":\\"hunter\\"}}',
                "x hunter0a1b2c3d4e5f6a7b",
            ]
        ),
        ({"command": "x", "args": ["--header", "Authorization: Bearer hunter"]}, "an argument"),
        ({"command": "sh", "args": ["-c", "exec server --api-key hunter"]}, "an argument"),
        ({"url": "https://example.com/mcp?api_key=hunter"}, "its URL"),
        ({"url": "https://hunter@example.com/mcp"}, "its URL"),
        ({"url": f"https://example.com/s/{NOISE[:20]}/mcp"}, "its URL"),
        ({"url": "https://example.com/123e4567-e89b-12d3-a456-426614174000/sse"}, "its URL"),
        ({"url": "https://example.com", "headers": {"Authorization": "Bearer hunter"}}, "headers.Authorization"),
        ({"url": "https://example.com", "headers": {"ghp" + "_" + NOISE: "hunter2"}}, "a name in its headers"),
    ],
)
def test_a_server_with_a_literal_secret(server, place):
    assert credential_in_server(server) == place


@pytest.mark.parametrize(
    "server",
    [
        command("npx -y @modelcontextprotocol/server-filesystem /Users/me/MyGreatProjects ${workspaceFolder}"),
        command("npx -y -p some-package@1.2.3 server --port 3000 --max-tokens 4096 --no-auth --author me"),
        command("npx @playwright/mcp@latest --browser chrome --token ${TOKEN} --api-key=${env:KEY}"),
        command("docker run -i --rm -p 8080:80 -u 1000:1000 -e GITHUB_TOKEN -e PW=${PW} ghcr.io/github/mcp-server"),
        command("docker run -v /srv/data:/data mcp/time@sha256:" + "0123abcd" * 8),
        command("uvx -p 3.12 --from git+https://example.com/org/tool@" + "0123abcd" * 5 + " tool"),
        command("uvx mcp-server-time --local-timezone=America/New_York --key-file ./server.pem"),
        command("x postgresql://me@localhost:5432/shop postgres://me:${PW}@db/shop -u me:${PW} -p${PW} -port 80"),
        command("deno run npm:some-server@2 -p 8080"),
        {"command": "npx", "args": ["mcp-remote", "https://example.com", "--header", "Authorization: Bearer ${T}"]},
        {"command": "x", "env": {"TOKEN": "${TOKEN}", "API_KEY": "${API_KEY:-}", "LOG_LEVEL": "${LEVEL:-DEBUG}"}},
        {"command": "x", "env": {"AWS_REGION": "us-east-1", "MODEL": "gpt-4o", "HOST": "127.0.0.1", "AUTH": "false"}},
        {"command": "x", "env": {"GOOGLE_APPLICATION_CREDENTIALS": "${HOME}/key.json", "TOOLSETS": "repos,issues"}},
        {"url": "https://api.example.com/v1/mcp?version=2025-03-26", "headers": {"Accept": "application/json"}},
        {"url": "https://example.com/${TENANT}/mcp?key=${KEY}", "headers": {"Authorization": "Bearer ${TOKEN}"}},
    ],
)
def test_a_harmless_server(server):
    assert credential_in_server(server) is None


def test_no_input_takes_quadratic_time():
    script = r"""
from majordomus.credentials import credential_in, credential_in_server
for piece in [" ", "a", "A_", "a-", "a.", "1", "a:", "a=", "://", "://a:", "eyJ", "-eyJ", "\\neyJ", "${A:-", "${", "$A",
              "curl ", "mysql", "token=", "token ", "-p", "/", "a/", "@", "Bearer ", '"', "x", ".a"]:
    text = piece * (150_000 // len(piece))
    credential_in(text)
    credential_in("TOKEN=" + text)
    credential_in_server({"command": "x", "env": {"A": text, "KEY": text}, "args": ["--key", text]})
    credential_in_server({"command": "x", "args": ["-p", text]})
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 0
