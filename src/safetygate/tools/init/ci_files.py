"""The job that runs the gate on GitHub or GitLab, and the requirements file that it installs."""

import json
from collections.abc import Collection
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from safetygate import __version__
from safetygate.bundled_files import ROOT

REQUIREMENTS = "requirements-safety.txt"
GITHUB_JOB, GITLAB_PIPELINE, GITLAB_INCLUDE = ".github/workflows/safety.yml", ".gitlab-ci.yml", ".gitlab/safety.yml"
_VLLM = "# What the safety job installs. Pin vllm to the version that you serve with.\nvllm"
_EXAMPLES = {GITHUB_JOB: "github-actions.yml", GITLAB_PIPELINE: "gitlab-ci.yml", GITLAB_INCLUDE: "gitlab-ci.yml"}


def job_path(service: str, folder: Path, earlier: Collection[str]) -> str:
    """GitLab reads only one file. If the team has its own, the job goes into a second file for that one to include."""
    if service == "github":
        return GITHUB_JOB
    is_taken = (folder / GITLAB_PIPELINE).exists() and GITLAB_PIPELINE not in earlier
    return GITLAB_INCLUDE if is_taken else GITLAB_PIPELINE


def ci_files(names: Collection[str], folder: Path) -> dict[str, bytes]:
    """The jobs among these paths, with their requirements file."""
    jobs = {name: (ROOT / "docs/examples" / _EXAMPLES[name]).read_bytes() for name in names if name in _EXAMPLES}
    return jobs | {REQUIREMENTS: f"{_VLLM}\n{source(folder)}\n".encode()} if jobs else {}


def source(folder: Path) -> str:
    """The requirement that installs this very safetygate again, from pip's record of where it came from (PEP 610)."""
    record = json.loads(distribution("safetygate").read_text("direct_url.json") or "{}")
    if not record:
        return f"safetygate=={__version__}"
    url = urlsplit(record["url"])
    if url.scheme != "ssh":  # Elsewhere a user name may be a token, and so may a query.
        url = url._replace(netloc=url.netloc.rpartition("@")[2], query="")
    address = record["url"] if url.scheme == "file" else url.geturl()
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{address}@{vcs['commit_id']}#egg=safetygate"  # Older pips refuse `name @ git+file:`.
    path = Path(url2pathname(url.path))
    if url.scheme == "file" and path.is_relative_to(folder.resolve()):
        return f"./{path.relative_to(folder.resolve()).as_posix()}"
    return f"safetygate @ {address}"
