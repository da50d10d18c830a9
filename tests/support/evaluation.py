"""A run through `evaluate`, inside the test's own process: no pytest session, and no file unless one is asked for."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from safetygate.findings.analysis import Analysis
from safetygate.gates.plan.thresholds import load_plan
from safetygate.options import SWITCHES, VALUES
from safetygate.records.base import to_json
from safetygate.reports import output, terminal
from safetygate.reports.pages import report_section, summary_markdown
from safetygate.runner.evaluation import Unfinished, evaluate
from safetygate.runner.settings import TypedOption, parse_settings
from safetygate.runs.folder.writer import item_lines, metrics_file
from safetygate.runs.formats import LABELS_FILE
from tests.support.outputs import Outputs
from tests.support.target import ScriptedTarget

_FEW_AT_ONCE = "8"  # Each request in flight starts a millisecond after the last.


class Evaluated(Outputs):
    def __init__(self, log):
        self.log, self.analysis, self.verdict = log, Analysis(log), log.verdict

    @cached_property
    def output(self):
        """What the terminal would show at the end, with each gate's own message."""
        messages = [terminal.gate_message(decision, self.analysis) for decision in self.log.decisions.values()]
        conclusion = terminal.conclusion(self.analysis, with_every_gate=False)
        return "\n".join([*messages, conclusion, *self.log.run.problems, self.analysis.not_measured_line])

    @property
    def causes(self):
        return [finding.cause.name for finding in self.analysis.findings]

    def text(self, name):
        render = {
            "metrics.json": lambda: to_json(metrics_file(self.analysis)),
            "items.jsonl": lambda: b"".join(item_lines(self.log)).decode(),
            "summary.md": lambda: summary_markdown(self.analysis),
            "report.html": lambda: "".join(report_section(self.analysis)),
        }
        return render[name]()


def settings_of(flags):
    """From flags as a user types them."""
    typed = {"concurrency": TypedOption(_FEW_AT_ONCE, "the tests", Path.cwd())}
    if Path(LABELS_FILE).exists():
        typed["labels"] = TypedOption(LABELS_FILE, "the tests", Path.cwd())
    for flag in flags:
        name, has_value, text = flag.removeprefix("--safety-").partition("=")
        assert name.replace("-", "_") in {*VALUES, *SWITCHES}, f"{flag} needs a real pytest session"
        typed[name.replace("-", "_")] = TypedOption(text if has_value else "true", f"--safety-{name}", Path.cwd())
    thresholds = typed.pop("thresholds", None)
    return thresholds.path if thresholds else Path("thresholds.yaml").absolute(), parse_settings(typed)


def evaluated(script, flags, out=None):
    """A set-up that is refused raises its `SetupError`. With `out`, the run leaves its folder there."""
    thresholds, settings = settings_of(flags)
    plan, target = load_plan(thresholds), ScriptedTarget(script, settings.pacing)
    try:
        log = evaluate(plan, target, settings)
    except Unfinished as unfinished:
        if out and unfinished.log.results:
            output.write(Path(out).absolute(), Analysis(unfinished.log))
        raise unfinished.cause from None
    run = Evaluated(replace(log, shows_harmful=settings.show_harmful, folder=str(out or log.folder)))
    if out:
        run.folder = Path(out).absolute()
        output.write(run.folder, run.analysis)
    return run
