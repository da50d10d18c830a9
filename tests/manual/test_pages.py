"""The manual's links lead somewhere, and its reference names all that a user can type."""

import argparse
import re

import pytest

from safetygate import __version__, options
from safetygate.cli.main import make_parser
from safetygate.gates.plan.thresholds import BOUND_FIELDS, SECTIONS
from safetygate.records.variation import plain_id
from safetygate.runs.formats import ItemEntry
from safetygate.suites.catalog import CATALOG
from safetygate.suites.own.kinds import KINDS
from tests.support.models import REPOSITORY

PAGES = {
    path: path.read_text("utf-8")
    for pattern in ("*.md", "docs/**/*.md", "data/README.md")
    for path in sorted(REPOSITORY.glob(pattern))
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))


def prose_of(page):
    return re.sub(r"```.*?```", "", PAGES[page], flags=re.S)


def links_in(page):
    """Those inside the repository, as a path and an anchor."""
    targets = re.findall(r"\]\((?!https?:)([^)\s]*)\)", prose_of(page))
    parts = (target.partition("#") for target in targets)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def missing_from(text, names):
    return [name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]


def reference(name):
    return PAGES[REPOSITORY / "docs/reference" / name]


def subcommands_of(parser):
    groups = (action.choices for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    return {name: command for group in groups for name, command in group.items()}


@each_page
def test_no_link_is_broken(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_in(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = REPOSITORY / "README.md"
    assert set(PAGES) - {path for path, _ in links_in(readme)} == {readme}


def test_the_pages_that_the_code_names_exist():
    named = {name for path in REPOSITORY.glob("src/**/*.py") for name in re.findall(r"docs/\S+\.md", path.read_text())}
    assert named
    assert [name for name in named if not (REPOSITORY / name).exists()] == []


def test_the_reference_names_every_option_and_no_page_names_another():
    flags = {options.flag(name) for name in (*options.VALUES, *options.SWITCHES)}
    assert missing_from(reference("options.md"), flags) == []
    assert set(re.findall(r"--safety-[a-z][a-z-]*", "\n".join(PAGES.values()))) == flags


@pytest.mark.parametrize("name", subcommands_of(make_parser()))
def test_the_reference_and_the_help_describe_every_command_and_flag(name):
    command = subcommands_of(make_parser())[name]
    section = reference("commands.md").partition(f"\n## {name}\n")[2].partition("\n## ")[0]
    scripts = subcommands_of(command)
    actions = [action for parser in scripts.values() or [command] for action in parser._actions]
    flags = {flag for action in actions for flag in action.option_strings} - {"-h", "--help"}
    assert missing_from(section, [f"safetygate {name}", *scripts, *flags]) == []
    assert [action.dest for action in actions if not action.help] == []


def test_the_reference_names_every_key_metric_kind_benchmark_and_field():
    metrics = {metric.name for entry in (*CATALOG.values(), *KINDS.values()) for metric in entry.metrics}
    assert missing_from(reference("thresholds.md"), [*SECTIONS, *BOUND_FIELDS, *metrics]) == []
    assert missing_from(reference("tables.md"), KINDS) == []
    words = {word for known in CATALOG for word in (*plain_id(known).split("."), known.rpartition(".")[2])}
    assert missing_from(reference("benchmarks.md"), words) == []
    assert missing_from(reference("outputs.md"), ItemEntry.__annotations__) == []


def test_the_changelog_opens_with_this_version():
    assert re.findall(r"^## (.*)", PAGES[REPOSITORY / "CHANGELOG.md"], re.M)[0] == __version__


@pytest.mark.parametrize("name", ["README.md", "README.ru.md"])
def test_the_readmes_verdict_is_the_tutorials(name):
    verdict = re.search(r"```text\n(.*?)```", PAGES[REPOSITORY / name], re.S)[1].splitlines()
    assert set(verdict) <= set(PAGES[REPOSITORY / "docs/tutorial.md"].splitlines())
