"""Finding the team's own test modules that pytest never imported, whatever kept it from them."""

import ast
from collections.abc import Collection, Sequence
from pathlib import Path

from safetygate.bundled_files import ROOT
from safetygate.plugin import SUITE

_NEVER_TESTS = (".", "__", "conftest.py")


def own_modules_in(suite: Path, patterns: Sequence[str], imported: Collection[Path]) -> list[Path]:
    found = {path for pattern in ("test_*.py", *patterns) for path in suite.rglob(pattern) if path.is_file()}
    unseen = [path.relative_to(suite) for path in sorted(found.difference(imported))]
    modules = [name for name in unseen if not any(part.startswith(_NEVER_TESTS) for part in name.parts)]
    return [suite / name for name in modules if _may_hold_own_tests(suite / name, (ROOT / SUITE / name).exists())]


def _may_hold_own_tests(path: Path, is_shipped: bool) -> bool:
    """A shipped module only checks gates, which are counted apart, unless the team has added a test to it."""
    try:
        module = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, OSError):
        return True
    if not is_shipped:
        return bool(module.body)
    tests = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef) and node.name.startswith("test")]
    return any("safety_gate" not in [argument.arg for argument in test.args.args] for test in tests)
