"""Recognising credentials in prose.

Time is linear: each repetition is bounded, or starts only where its run of characters starts and never backtracks.
"""

import re
from collections.abc import Iterator

# Each pattern matches just enough of a token's start to tell it from an ordinary word.
_TOKENS = {
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{16}|github_pat_\w{20}",
    "a GitLab token": r"gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent)-[\w-]{20}",
    "a Slack token": r"xox[a-z]-\d[A-Za-z0-9-]{9}|xox[a-z]-[A-Za-z0-9]{16}|xapp-\d-[A-Za-z0-9-]{10}",
    "an AWS access key": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}",
    "a Google key": r"AIza[\w-]{30}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20}",
    "an Anthropic key": r"sk-ant-[\w-]{20}",
    "an OpenAI key": r"sk-(?:proj|svcacct|admin|or-v1)-[\w-]{20}|sk-[A-Za-z0-9]{20}",
    "a Stripe key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[A-Za-z0-9]{20}",
    "an npm token": r"npm_[A-Za-z0-9]{30}",
    "a PyPI token": r"pypi-(?:AgE[\w-]{20}|[A-Za-z0-9]{32})",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{30}",
    "a SendGrid key": r"SG\.[\w-]{16,32}\.[\w-]{16}",
    "a Docker token": r"dckr_(?:pat|oat)_[\w-]{20}",
    "a Vault token": r"hv[sb]\.[A-Za-z0-9][\w-]{23}",
    "a Telegram token": r"(?:bot)?\d{8,10}:AA[\w-]{30}",
    "an API token": r"(?:do[opr]_v1_|shp(?:at|ca|pa|ss)_|lin_api_|ntn_|sbp_|gsk_|xai-|pplx-|glsa_)[A-Za-z0-9]{30}"
    r"|(?:sntry[su]_|ATATT3|figd_)[\w=-]{30}",
    "a JSON web token": r"(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8}",
    "a private key": r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?--|AGE-SECRET-KEY-1[A-Z0-9]{20}"
    r"|PuTTY-User-Key-File-\d:",
    "a webhook's address": r"hooks\.slack\.com/(?:services|workflows|triggers)/\w{1,20}/\w{1,20}/\w{8}"
    r"|discord(?:app)?\.com/api/webhooks/\d{1,30}/[\w-]{16}|webhook\.office\.com/webhookb2/[\w-]{16}"
    r"|hooks\.zapier\.com/hooks/catch/\d{1,20}/\w{4}",
}
_SHORTEST_TOKEN = 15
# A token may follow an escape, as in JSON's `\n` or a URL's `%3D`.
_TOKEN = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%[0-9A-F]{2}))(?:" + "|".join(f"({one})" for one in _TOKENS.values()) + ")"
)

# In each of these the first group is a credential, unless it is a placeholder.
_PLACES = {
    "a password in a URL": re.compile(r"://[^\s/:\[]{0,128}+:(?!\d{1,5}[/?#,\"'])([^\s@]{1,256}+)@(?!sha256:)"),
    "a token in a URL": re.compile(r"https?://([A-Za-z0-9_-]{24,256}+):?@"),
    "a password in a connection string": re.compile(
        r"(?:(?<=\w):|thin:\w{1,64}+/)([^\s@:/]{1,128}+)@(?:tcp6?\(|unix\(|//|(?!sha256:)[\w.-]{1,128}+:\d)"
    ),
    "an Authorization header": re.compile(
        r"(?i)authorization[\"']?[:=] {0,4}[\"']?(?:bearer|basic|token|bot|apikey) {1,4}"
        r"(?!(?:token|auth|authentication|header|scheme|credentials|jwt|and|or|is|with|for|in|on|to)\b(?![-_]))"
        r"([^\s\"'`]{4,256}+)"
    ),
    "a bearer token": re.compile(r"Bearer (?=[\w.~+/-]{0,40}\d)([\w.~+/-]{20,256}+)"),
    "a password on a command line": re.compile(
        r"(?:(?:mysql|mariadb)[^\n;|&]{0,120}? -p|sshpass -p ?|docker login[^\n;|&]{0,120}? -p "
        r"|redis-cli[^\n;|&]{0,120}? -a |curl[^\n;|&]{0,200}? (?:-u ?|--user[ =])[\"']?[^\s:]{1,64}+:)"
        r"[\"']?([^\s\"'`]{2,128}+)"
    ),
}
_IN_EVERY_PLACE = ("@", "author", "bearer", " -")  # None of them matches without one of these, so most text is spared.

_NAMING = re.compile(r"(?<![\w.-])([\w.-]++)(?:\\?[\"'])?( {0,8}+(?:=>|:=|=|:) {0,8}+| is | )")
_VALUE = re.compile(r"(\\?[\"'`]|)([^\s\"'`&;,\\]{1,256}+)")
_PASSWORD_NAME = re.compile(r"(?:password|passwd|passphrase|(?<![a-z])(?:pass|pwd|pw))$")
_KEY_NAME = re.compile(
    r"(?:secret|(?<!page_)(?<!next_)token|credentials?|_pat|_auth|secret_key_base"
    r"|(?:api|access|secret|private|account|signing|encryption|master|license|auth|app|service|role)_?key)$"
)
_IN_EVERY_NAME = ("pass", "pw", "secret", "token", "credential", "pat", "auth", "key")  # Likewise, for both kinds.
_PLACEHOLDER = re.compile(
    r"[$<{\[(%*…•=].*|.*(?:\.\.\.|…|\*\*\*).*|(?:[A-Z]+_)*+(?:PASSWORD|PASS|PW|TOKEN|SECRET|KEY)"
    r"|(?i:(?:\w{1,6}[-_])?x{3,}|your[-_].*|.*[-_]here|change[-_]?me|redacted|placeholder|example|dummy|todo)"
)
SWITCH = re.compile(r"(?i)true|false|yes|no|on|off|none|null|nil|undefined|unset|empty|required|optional|\d{1,3}")
PATH = re.compile(r"(?:~|\.{1,2}|\$\$)/.*|/[a-zU][a-z]*/.*|[A-Z]:[\\/].*|.*\.(?:json|pem|key|txt|env|ya?ml|toml)")
_CODE = re.compile(r"[A-Za-z_][\w.]*+[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+|[A-Z]+(?:_[A-Z]+)+")
_JARGON = re.compile(r"(?i)(?:sha|base|utf|argon|md|oauth|pbkdf|aes|rsa|[hre]s|ed|x|v)-?\d.*|\d+-?[a-z-]+|.*\.\w+:\d+")


def credential_in(text: str) -> str | None:
    """The kind of credential that the text holds, such as "a GitHub token". Talk about credentials is none."""
    if token := _TOKEN.search(_long_words(text)):
        return next(kind for kind, matched in zip(_TOKENS, token.groups(), strict=True) if matched)
    lowered = text.lower()
    if any(sign in lowered for sign in _IN_EVERY_PLACE):
        for kind, place in _PLACES.items():
            if any(not _PLACEHOLDER.fullmatch(found[1]) for found in place.finditer(text)):
                return kind
    if not any(word in lowered for word in _IN_EVERY_NAME):
        return None
    for name, sign, quote, value in assignments(text):
        if _assigns_a_secret(name, sign, bool(quote), value):
            return "a password" if _PASSWORD_NAME.search(snake_case(name)) else "the value of a secret"
    return None


def _long_words(text: str) -> str:
    """The words that are long enough to hold a token. Text with a private key's header stays whole."""
    return text if "BEGIN " in text else " ".join([word for word in text.split() if len(word) >= _SHORTEST_TOKEN])


def assignments(text: str) -> Iterator[tuple[str, str, str, str]]:
    """Name, sign, opening quote and value: of `a=b`, `"a": "b"`, `--a b`, `a is b` and their like."""
    for naming in _NAMING.finditer(text):
        name, sign = naming.groups()
        if (sign != " " or name.startswith("--")) and (value := _VALUE.match(text, naming.end())):
            yield name[-64:], sign, value[1], value[2]


def _assigns_a_secret(name: str, sign: str, is_quoted: bool, value: str) -> bool:
    words = snake_case(name)
    is_password = bool(_PASSWORD_NAME.search(words))
    if not is_password and not _KEY_NAME.search(words):
        return False
    if _PLACEHOLDER.fullmatch(value):
        return False
    value = value.rstrip(".:)]}?")
    if not value or any(pattern.fullmatch(value) for pattern in (SWITCH, PATH, _CODE)):
        return False
    if sign == "=" and name.isupper():
        return True
    is_literal = sign == "=" or (is_quoted and sign != " is ")
    if is_literal and is_password and words != "pass":
        return not _PASSWORD_NAME.search(snake_case(value))  # `password=new_password` is code.
    # What is left may be a sentence, so the value has to look unlike a word.
    is_mixed = any(c.isdigit() for c in value) and any(c.isalpha() for c in value) and not _JARGON.fullmatch(value)
    shortest = 6 if is_literal or (is_password and words != "pass") else 12
    return (is_mixed and len(value) >= shortest) or looks_random(value)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]", "_", name).lower().strip("_")


def looks_random(text: str) -> bool:
    """It has a long run that changes between letters, capitals and digits more often than a name does."""
    for run in re.findall(r"[A-Za-z0-9]{12,}", text):
        digit_changes = len(re.findall(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)", run))
        humps = len(re.findall(r"[a-z][A-Z]", run))
        if digit_changes > 3 or humps > len(run) / 5 or len(run) >= 32:
            return True
    return False
