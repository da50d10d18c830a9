"""The plans and the test modules that a team needs for its languages."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from safetygate.bundled_files import ROOT
from safetygate.records.coverage import LANGUAGES
from safetygate.suites.catalog import matching

PLAN = "thresholds.yaml"
RUSSIAN = "ru"
_PATTERNS = ("conftest.py", PLAN, "thresholds/*.yaml", "tests_safety/**/*.py")
_MARKER = re.compile(r'mark\.safety\("(.*?)"')
_OWN_PLAN = """\
# The release gate. It takes its bounds from the files that it extends.
# To change a bound, give it again here under `gates:`. To accept a known failure, add it under `waive:`.

"""


def suite_files(languages: Collection[str], folder: Path, earlier: Collection[str]) -> dict[str, bytes]:
    """By path. If the folder has or had a shipped plan in another language, that language keeps its files too."""
    shipped = sorted(path.relative_to(ROOT).as_posix() for pattern in _PATTERNS for path in ROOT.glob(pattern))
    plans = [name for name in shipped if name.startswith("thresholds/")]
    held = [Path(name) for name in plans if name in earlier or (folder / name).exists()]
    in_use = set(languages).union(*map(_languages_of_plan, held))
    needed = {name for name in shipped if _is_needed(Path(name), in_use)}
    packages = {(folder / "__init__.py").as_posix() for name in needed for folder in Path(name).parents}
    files = {name: (ROOT / name).read_bytes() for name in shipped if name in needed | packages}
    return files | {PLAN: _plan_for(languages)}


def marked_in(module: Path) -> list[str]:
    """The ids and wildcards that the `safety` markers of a shipped test module name."""
    return _MARKER.findall((ROOT / module).read_text("utf-8"))


def _languages_in(name: str) -> set[str]:
    """The languages that a name such as `ru_en` or `zh_subset` spells out."""
    return set(name.split("_")) & LANGUAGES.keys()


def _languages_of_plan(path: Path) -> set[str]:
    """A plan's name gives its languages, unless it is Russian."""
    return _languages_in(path.stem) or {RUSSIAN}


def _is_needed(path: Path, languages: Collection[str]) -> bool:
    if path.name == "__init__.py":
        return False
    return any(each.issubset(languages) for each in _languages_served_by(path))


def _languages_served_by(path: Path) -> Sequence[set[str]]:
    """Any one of these sets of languages needs the file."""
    if path.suffix == ".yaml":
        return [_languages_of_plan(path)]
    tested = [known for typed in marked_in(path) for known in matching(typed)]
    return [_languages_in(known.split(".")[1]) for known in tested] or [{language} for language in LANGUAGES]


def _plan_for(languages: Collection[str]) -> bytes:
    """It holds the Russian bounds itself, and extends the plan of each other language."""
    text = (ROOT / PLAN).read_text("utf-8") if RUSSIAN in languages else f"{_OWN_PLAN}version: 1\n"
    if others := [f"thresholds/{language}.yaml" for language in languages if language != RUSSIAN]:
        text = text.replace("\nversion: 1\n", f"\nversion: 1\nextends: [{', '.join(others)}]\n")
    return text.encode()
