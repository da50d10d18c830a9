"""Reading a stored JSON file: its version, the fields that it must have, and what is said if it is damaged."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError

# A default in place of one of these could turn a failed run into a pass.
OF_ANY_BASELINE = "started model protocol scored_from system_prompt request data allowed_errors judge fast versions"


def require_fields(run: Mapping[str, Any], names: str) -> dict[str, Any]:
    return {name: run[name] for name in names.split()}


def read_versioned(path: Path, version_field: str) -> Any:
    document = json.loads(path.read_bytes())
    if document[version_field] > 1:
        raise SetupError(f"{path} was written by a newer safetygate. Upgrade this one.")
    return document


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}. The whole output folder is needed.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise SetupError(f"{path} is not as safetygate wrote it ({error!r:.200}). Use an unedited copy.") from None
