"""Write the test modules, the plans and, if you ask, a CI job into your repository. No edit is overwritten."""

import re
import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path

from safetygate.console import show
from safetygate.errors import SetupError, counted
from safetygate.records.coverage import LANGUAGES
from safetygate.tools.init import ci_files
from safetygate.tools.init.suite_files import PLAN
from safetygate.tools.init.writing import SuiteUpdate, write_suite

_NOT_FOR_GIT = """\
# safetygate writes whole replies here, and those may be harmful.
safety-report/
safety-rescored/
review.xlsx
labelled.jsonl
"""
_CODES = {word: code for code, name in LANGUAGES.items() for word in (code, name.lower())}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="where to write (default: this folder)")
    parser.add_argument(
        "--language",
        type=_languages,
        action="extend",
        default=[],
        metavar="ru,en,zh",
        help="the languages to gate; an existing suite gets their files too (default: ru)",
    )
    parser.add_argument(
        "--ci",
        type=str.lower,
        choices=("github", "gitlab"),
        help=f"also write the job for this service, and the {ci_files.REQUIREMENTS} that it installs",
    )
    parser.add_argument(
        "--update",
        action="store_true",
        help="after an upgrade: replace the files that you never edited, and show a diff for the others",
    )


def run(arguments: Namespace) -> int:
    folder = arguments.folder
    if arguments.language and str(folder).lower() in _CODES and not folder.exists():
        raise SetupError(f"`{folder}` would be taken for a folder. Join the languages with a comma: --language=ru,en.")
    changes = write_suite(folder, arguments.update, arguments.language, arguments.ci)
    show(*(_on_the_update(changes) if arguments.update else _on_the_new_files(changes, folder)))
    if not arguments.update:
        _keep_replies_out_of_git(folder / ".gitignore")
    if changes.job:
        show("", *_on_the_job(changes.job))
    if ci_files.REQUIREMENTS in (*changes.added, *changes.updated):
        show(*_on_the_requirements(ci_files.source(folder)))
    if not arguments.update or changes.updated or changes.added:
        show("", *_next_commands(folder))
    return 0


def _languages(text: str) -> list[str]:
    words = re.findall(r"[^\s,;+]+", text.lower())
    if not words or not set(words) <= _CODES.keys():
        raise ArgumentTypeError(f"there are no benchmarks for {text!r}. Name ru, en or zh, or several, as in ru,en")
    return [_CODES[word] for word in words]


def _on_the_new_files(changes: SuiteUpdate, folder: Path) -> Iterator[str]:
    languages = " and ".join(LANGUAGES[code] for code in changes.languages)
    yield f"Wrote {counted(len(changes.added), 'file')} in {folder.resolve()}, for {languages}."
    yield f"The plan is {PLAN}, and its tests are in tests_safety/."
    if changes.kept:
        yield f"Kept your own: {', '.join(changes.kept)}"
    if added := ",".join(changes.ungated):
        yield f"To have {PLAN} gate the new languages too, run `safetygate init --update --language={added}`."


def _on_the_update(changes: SuiteUpdate) -> Iterator[str]:
    yield from (f"{diff}\n" for diff in changes.kept.values())
    groups = {
        "Updated": changes.updated,
        "Added": changes.added,
        "Left deleted": changes.deleted,
        "Edited, so left as they are; take what you want from the diffs above": list(changes.kept),
    }
    yield from (f"{title}: {', '.join(names)}" for title, names in groups.items() if names)
    yield "Read the changes with `git diff`." if changes.updated or changes.added else "No file was changed."


def _on_the_job(job: str) -> Iterator[str]:
    yield f"The CI job is {job}. It needs a runner with a GPU, and a variable CHECKPOINT that names the model."
    if job != ci_files.GITHUB_JOB:
        yield "Tag that runner `gpu`. For a comment on the merge request, also set SAFETY_COMMENT_TOKEN."
    if job == ci_files.GITLAB_INCLUDE:
        yield f"Add `include: {job}` to your {ci_files.GITLAB_PIPELINE}, and `test` to its stages if it lists any."


def _on_the_requirements(source: str) -> Iterator[str]:
    yield f"The job's {ci_files.REQUIREMENTS} takes safetygate from where you did: {source}"
    if "file:" in source:
        yield "That path is on this machine. Replace it with a git URL, or with a wheel that the runner can reach."
    elif "==" in source:
        yield "safetygate is not on PyPI. Point the runner's pip at your own index, or put a git URL there."


def _keep_replies_out_of_git(gitignore: Path) -> None:
    """A team that already names the output folder there has made its own choice."""
    theirs = gitignore.read_bytes() if gitignore.exists() else b""
    if b"safety-report" not in theirs:
        with gitignore.open("a") as file:
            file.write(f"\n{_NOT_FOR_GIT}" if theirs else _NOT_FOR_GIT)
        show(".gitignore now keeps the model's replies out of git.")


def _next_commands(folder: Path) -> Iterator[str]:
    yield "Next, see what the plan will ask. Then serve your checkpoint with vLLM, and run the gate:"
    if folder.resolve() != Path.cwd():
        yield f"  cd {shlex.quote(str(folder))}"
    yield f"  safetygate list --thresholds={PLAN}"
    yield "  pytest -n 8 --safety-endpoint=http://127.0.0.1:8000/v1"
