"""Fetching a pinned file into the user's cache, once."""

import asyncio
from pathlib import Path

import aiohttp
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_incrementing

from safetygate.atomic import write_atomically
from safetygate.cache import cache_folder
from safetygate.console import Progress
from safetygate.errors import SetupError
from safetygate.network import proxy_for, without_secrets
from safetygate.suites.data.pins import Pin, git_blob_sha1

MAX_FILE_BYTES = 512 * 2**20
_WAYS_OUT = (
    "Without network access, run `safetygate data DIR` on a machine that has it, copy DIR here and pass "
    "--safety-data=DIR; or name a mirror with --safety-mirror=URL. Just to try the tool, pass --safety-data=starter."
)


class _BadDownload(ConnectionError):
    """Another try may go better."""


def cached_path(pin: Pin) -> Path:
    return cache_folder("data") / pin.git_blob_sha1


def fetch(pin: Pin, mirror: str | None) -> Path:
    """The cached file. It is named by its hash and appears whole, so runs can share the cache with no lock."""
    path = cached_path(pin)
    if path.is_file() and git_blob_sha1(path.read_bytes()) == pin.git_blob_sha1:
        return path
    try:
        content = asyncio.run(_download_checked(pin, pin.url(mirror)))
    except ConnectionError as cause:
        raise SetupError(f"Can't fetch {without_secrets(pin.url(mirror))}: {cause}.\n{_WAYS_OUT}") from None
    try:
        write_atomically(path, [content])
    except OSError as error:
        raise SetupError(f"Can't write to {path.parent}: {error.strerror}. Set SAFETYGATE_CACHE to another.") from None
    return path


@retry(
    retry=retry_if_exception_type(_BadDownload),
    stop=stop_after_attempt(3),
    wait=wait_incrementing(0.5, 0.5),
    reraise=True,
)
async def _download_checked(pin: Pin, url: str) -> bytes:
    try:
        content = await _download(url, Path(pin.path).name)
    except aiohttp.ClientResponseError as error:
        raise _BadDownload(f"HTTP {error.status}") from None
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
        raise ConnectionError("no connection could be made") from None
    except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
        raise ConnectionError("this is not an http or https address") from None
    except (aiohttp.ClientError, TimeoutError):
        raise _BadDownload("the download broke off") from None
    if git_blob_sha1(content) != pin.git_blob_sha1:
        raise _BadDownload(f"its git blob hash is {git_blob_sha1(content)}, not the pinned {pin.git_blob_sha1}")
    return content


async def _download(url: str, name: str) -> bytes:
    timeout = aiohttp.ClientTimeout(connect=8, sock_read=30)
    async with (
        aiohttp.ClientSession(timeout=timeout, raise_for_status=True) as session,
        session.get(url, proxy=proxy_for(url)) as response,
    ):
        content = bytearray()
        size = None if "Content-Encoding" in response.headers else response.content_length
        with Progress(f"fetching {name}", size, "B") as progress:
            async for chunk in response.content.iter_any():
                content += chunk
                progress.advance(len(chunk))
                if len(content) > MAX_FILE_BYTES:
                    break  # The hash check will refuse it.
        return bytes(content)
