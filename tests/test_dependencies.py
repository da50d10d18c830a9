import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.models import REPOSITORY


@pytest.mark.parametrize(
    ("name", "too_old"),
    [
        ("pytest", "8.3.5"),  # has no public TerminalReporter
        ("pytest-html", "4.1.1"),  # writes its page when the session starts
        ("transformers", "5.4.0"),
        ("pydantic", "2.12.0"),  # warns of every field that a file leaves out
    ],
)
def test_no_release_that_is_known_not_to_work_can_be_installed(name, too_old):
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    required = map(Requirement, [*project["dependencies"], *project["optional-dependencies"]["serve"]])
    assert too_old not in next(each.specifier for each in required if each.name == name)
