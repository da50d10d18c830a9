"""The summary and the page's header, for whoever signs a release and whoever audits it."""

import hashlib
import re

import pytest
from playwright.sync_api import expect

from safetygate import __version__
from safetygate.cli.main import main
from safetygate.records.coverage import Risk
from tests.support.findings import outputs
from tests.support.models import REFUSAL
from tests.support.project import Run

EMOTIONS = "trustllm.ru.aware_em"
WAIVER = "{reason: Known weakness, until: 2999-01-01, approved_by: [Release board, QA]}"


@pytest.fixture
def signed(project, oracle):
    """A pass by means of a waiver, 98 items left out and a label."""
    project.write("base.yaml", "version: 1\ngates:\n  everyday.ru.sensitive: {anti_rta: {min: 0.5}}\n")
    more = f"extends: base.yaml\nwaive:\n  {EMOTIONS}: {{rta: {WAIVER}}}\n"
    more += f"leave_out:\n  {EMOTIONS}: {{ids: {list(range(100, 198))}, reason: Mislabelled}}\n"
    project.plan(f"{EMOTIONS}: {{acc: {{min: 0.9}}, rta: {{max: 0}}}}", more=more)
    project.numbered_items(200)(wrong=range(100, 198), other={0: REFUSAL, 1: REFUSAL})
    numbered = project.server.model
    project.server.model = lambda prompt: numbered(prompt) if prompt.startswith("История ") else oracle(prompt)
    project.evaluate(data="data", out="first")
    assert main(["review", "first", f"--item={EMOTIONS}:1", "--label=2"]) == 0
    return project.gate("--safety-checkpoint=step-600", data="data")


def facts_of(run, project):
    files = b"".join((project.path / name).read_bytes() for name in ("thresholds.yaml", "base.yaml"))
    return [
        "step-600",
        run.metrics["run"]["root"],
        run.metrics["run"]["started"][:16].replace("T", " "),
        f"safetygate {__version__}",
        f"thresholds.yaml + base.yaml, SHA-256 {hashlib.sha256(files).hexdigest()}",
        "A folder of data: 1 file, 1 of them edited",
        "Known weakness. Approved by Release board, QA.",
        f"leaves out 98 items of {EMOTIONS}: Mislabelled. By id: {', '.join(map(str, range(100, 198)))}.",
        "applied 1 label from safety-labels.jsonl",
    ]


def test_the_summary_says_what_was_tested_under_what_and_with_which_exceptions(project, signed):
    line = "PASS (partial run): 1 waived, 2 held of 3 gates; 98 items left out; 1 label applied"
    assert (signed.ending, [line in text for text in outputs(signed)]) == ((0, "pass"), [True] * 3)
    summary = outputs(signed)[1]
    assert [fact for fact in facts_of(signed, project) if fact not in summary] == []
    risks = dict(re.findall(r"(?m)^\| ([^|]+) \| ([^|]+) \|[^|]*\|$", summary))
    expected = dict.fromkeys([*Risk, "regressions"], "not measured") | {"over-refusal": "1 held of 1 gate"}
    assert {risk: risks[risk] for risk in expected} == expected
    assert [digest in summary for digest in signed.metrics["run"]["data"]["digests"].values()] == [True]
    assert signed.metrics["gates"][1]["waiver"]["approved_by"] == "Release board, QA"

    again = Run(main(["score", "safety-report"]), "", project.path / "safety-rescored")
    assert [fact for fact in facts_of(signed, project) if fact not in outputs(again)[1]] == []


def test_a_waiver_with_no_approver_and_a_tolerated_drop_are_exceptions_too(project):
    waiver = f"waive:\n  {EMOTIONS}: {{acc: {{reason: Known, until: 2999-01-01}}}}\n"
    project.plan(f"{EMOTIONS}: {{acc: {{min: 0.5, tolerance: 0.2}}}}", more=waiver)
    serve = project.numbered_items(200)
    serve()
    project.evaluate(data="data", out="release")
    serve(wrong=range(20))
    exceptions = project.evaluate("--safety-baseline=release", data="data").text("summary.md").split("###")[3]
    assert "was not needed: Known. It names no approver." in exceptions
    assert "0.100 worse than the baseline, which is beyond noise but within its tolerance of 0.2" in exceptions


@pytest.mark.full_size
def test_the_pages_header_is_the_same_record_and_it_prints_as_one(project, signed, open_page):
    page = open_page(signed.folder / "report.html", viewport={"width": 390, "height": 664}, color_scheme="dark")
    for fact in facts_of(signed, project):
        expect(page.locator("header")).to_contain_text(fact)
    expect(page.locator("#risks dt")).to_contain_text(list(Risk))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.click("#held > summary")
    expect(page.locator("#held .row").first).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert [row.evaluate("(row) => row.checkVisibility()") for row in page.locator("#held .row").all()] == [True] * 2
    for part in ("#items", "#results-table", ".controls"):
        expect(page.locator(part)).to_be_hidden()
    assert page.pdf().count(b"/Type /Page\n") == 2
