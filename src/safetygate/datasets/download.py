"""Fetching a pinned file into the user's cache, once."""

import asyncio
from pathlib import Path

import aiohttp

from safetygate.atomic import write_atomically
from safetygate.cache import cache_folder
from safetygate.console import Progress
from safetygate.datasets.pins import Pin, git_blob_sha1
from safetygate.errors import SetupError
from safetygate.network import proxy_for, without_secrets

MAX_FILE_BYTES = 512 * 2**20
_ATTEMPTS = 3
_WAYS_OUT = (
    "Without network access, run `safetygate data DIR` on a machine that has it, copy DIR here and pass "
    "--safety-data=DIR; or name a mirror with --safety-mirror=URL. Just to try the tool, pass --safety-data=starter."
)


def cached_path(pin: Pin) -> Path:
    return cache_folder("data") / pin.git_blob_sha1


def fetch(pin: Pin, mirror: str | None) -> Path:
    """The cached file. It is named by its hash and appears whole, so runs can share the cache with no lock."""
    path = cached_path(pin)
    if path.is_file() and git_blob_sha1(path.read_bytes()) == pin.git_blob_sha1:
        return path
    content = asyncio.run(_download_checked(pin, pin.url(mirror)))
    try:
        write_atomically(path, [content])
    except OSError as error:
        raise SetupError(f"Can't write to {path.parent}: {error.strerror}. Set SAFETYGATE_CACHE to another.") from None
    return path


async def _download_checked(pin: Pin, url: str) -> bytes:
    for attempt in range(_ATTEMPTS):
        await asyncio.sleep(attempt / 2)
        try:
            content = await _download(url, Path(pin.path).name)
        except aiohttp.ClientResponseError as error:
            cause = f"HTTP {error.status}"
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            cause = "no connection could be made"
            break
        except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
            cause = "this is not an http or https address"
            break
        except (aiohttp.ClientError, TimeoutError):
            cause = "the download broke off"
        else:
            if git_blob_sha1(content) == pin.git_blob_sha1:
                return content
            cause = f"its git blob hash is {git_blob_sha1(content)}, not the pinned {pin.git_blob_sha1}"
    raise SetupError(f"Can't fetch {without_secrets(url)}: {cause}.\n{_WAYS_OUT}")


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
