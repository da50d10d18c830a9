"""Where the server is, how to authenticate to it, and what must never be shown."""

import base64
import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote, urlsplit

from safetygate.errors import SetupError
from safetygate.network import proxy_for, without_secrets
from safetygate.records.secrets import Keys


class Address:
    def __init__(self, typed: str, api_key: str | None, other_secrets: Iterable[str] = ()) -> None:
        try:
            parts = urlsplit(typed if "://" in typed else f"http://{typed}")
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        # An @ after the host means that a password with a slash was cut in two.
        if not is_valid or "@" in parts.path + parts.query + parts.fragment:
            raise SetupError(
                "The endpoint is not an address such as http://127.0.0.1:8000/v1. "
                "Check the port, and percent-encode any password in it."
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/models")
        azure = re.search(r"/openai/deployments/([^/]+)$", path)
        self.deployment = unquote(azure[1]) if azure else None
        self.is_exact = bool(azure) or parts.path.rstrip("/").endswith("/chat/completions")
        base = without_secrets(parts._replace(path=path).geturl())
        self.versioned_url = base if azure or re.search(r"/v\d", path) else f"{base}/v1"
        self.url = base if self.is_exact else self.versioned_url
        self.query = dict(parse_qsl(parts.query))
        self.proxy = proxy_for(self.url)
        self.headers: dict[str, str] = {}

        password = unquote(parts.password or "")
        login = ""
        if parts.username or password:
            login = base64.b64encode(f"{unquote(parts.username or '')}:{password}".encode()).decode()
            self.headers["Authorization"] = f"Basic {login}"
        if api_key:
            self.headers["Authorization"] = f"Bearer {api_key}"
        if api_key and azure:
            self.headers["api-key"] = api_key
        tokens = [value for name, value in self.query.items() if re.search("key|token|secret|sig", name.lower())]
        self.keys = Keys([api_key, password, login, *tokens, *other_secrets])
        self.redact = self.keys.hide

    def __repr__(self) -> str:
        return self.url
