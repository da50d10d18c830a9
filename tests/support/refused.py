"""A set-up that `evaluate` refuses."""

import pytest

from safetygate.errors import SetupError


def refusal(project, *flags, **more):
    """Its message, once it is seen that the model got no request, not even the trial one."""
    server, trials = project.server, []
    on_probe, asked = server.on_probe, server.asked.total()
    server.on_probe = lambda body: trials.append(body) or on_probe(body)
    with pytest.raises(SetupError) as caught:
        project.evaluate(*flags, **more)
    server.on_probe = on_probe
    assert (trials, server.asked.total()) == ([], asked)
    return str(caught.value)
