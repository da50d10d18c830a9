"""Finding the function that a `scored` benchmark names."""

from pathlib import Path
from typing import NamedTuple

from safetygate.errors import SetupError
from safetygate.own_code import import_function, root_of
from safetygate.scorers.scored import Scored
from safetygate.text import one_line


class Loaded(NamedTuple):
    scorer: Scored
    digest: str  # of its module


def load_scorer(name: str, thresholds: Path | None) -> Loaded:
    """Without a thresholds file the name comes from a stored run, which may have been downloaded.

    It can then name only the team's own code, and nothing that is installed.
    """
    root = root_of(name, [*(thresholds.absolute().parents if thresholds else ()), Path.cwd()])
    if root is None and thresholds is None:
        raise SetupError(
            f"The run's scorer {name} is not under this folder. Run this where it is, or pass --thresholds."
        )
    try:
        function = import_function(name, root, ("item", "reply"))
    except (Exception, SystemExit) as error:
        raise SetupError(
            f"The scorer {name} can't be used: {type(error).__name__}: {one_line(str(error), 300)}. Name a function "
            "that takes (item, reply), in a module under the thresholds file's folder or an installed one."
        ) from None
    return Loaded(Scored(name, function.call), function.digest)
