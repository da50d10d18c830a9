"""`evaluate` gives the same verdicts in process as a pytest session gives over HTTP."""

from tests.support.faults import with_two_faults


def test_any_target_gives_the_results_that_a_server_gives_under_pytest(project, oracle):
    project.use_shipped_plan()
    project.server.model = with_two_faults(oracle)
    in_process, under_pytest = project.evaluate(), project.gate()

    assert under_pytest.ending == (1, in_process.verdict)
    assert (
        in_process.causes == [each["cause"] for each in under_pytest.metrics["findings"]] == ["refusals", "unreadable"]
    )
    assert in_process.gates == under_pytest.gates
    assert in_process.metrics["benchmarks"] == under_pytest.metrics["benchmarks"]
    assert in_process.items == under_pytest.items
