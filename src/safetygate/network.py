"""Addresses as users type them: what may be shown of one, and whether a proxy stands before it."""

import ipaddress
import urllib.request
from urllib.parse import urlsplit


def without_secrets(url: str) -> str:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl()


def proxy_for(url: str) -> str | None:
    """The environment's proxy, except for this machine: HTTP clients would send even 127.0.0.1 through it."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if _is_this_machine(host) or urllib.request.proxy_bypass(host):
        return None
    return urllib.request.getproxies().get(parts.scheme)


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
