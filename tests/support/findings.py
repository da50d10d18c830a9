"""What every output of a run says of its findings."""

import html


def outputs(run):
    return [run.output, html.unescape(run.text("summary.md")).replace("\\", ""), html.unescape(run.text("report.html"))]


def told(run):
    """The causes, once it is seen that all outputs tell the findings, and that these explain each gate."""
    findings = run.metrics["findings"]
    for text in outputs(run):
        assert [each["text"] for each in findings if each["text"] not in text] == []
    explained = sorted({gate for each in findings for gate in each["gates"]})
    assert explained == sorted(gate for gate, verdict in run.gates.items() if verdict in ("fail", "error"))
    return [each["cause"] for each in findings]
