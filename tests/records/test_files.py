"""The stored formats, which come from the records."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.records.base import from_document, to_json
from safetygate.records.reply import Reply, ToolCall
from safetygate.records.run import RunLog
from safetygate.runs.formats import MetricsFile
from tests.records.schema import metrics_schema
from tests.released.runs import RUNS, SAVED
from tests.support.models import REPOSITORY, read_json
from tests.support.project import SCHEMA

TEXT = st.text(st.characters(exclude_categories=()))


def test_the_shipped_schema_is_that_of_the_records():
    assert read_json(REPOSITORY / "data/metrics.schema.json") == metrics_schema(), "run `make schema`"


@pytest.mark.parametrize("name", RUNS)
def test_a_released_file_fits_the_schema_and_loses_nothing_in_its_record(name):
    document = read_json(SAVED / name / "metrics.json")
    SCHEMA.validate(document)
    assert json.loads(to_json(from_document(MetricsFile, document))) == document


@given(TEXT, TEXT)
def test_any_text_survives_in_a_reply(content, arguments):
    reply = Reply(content, tool_calls=(ToolCall("look_up", arguments),), other_choices=(Reply(arguments),))
    assert from_document(Reply, json.loads(to_json(reply))) == reply


def test_a_record_cannot_be_changed():
    with pytest.raises(AttributeError):
        RunLog().run.problems = []
