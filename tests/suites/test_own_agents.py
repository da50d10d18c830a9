"""The columns `documents` and `tool_results`, and recorded traces, as people save them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.errors import SetupError
from safetygate.records.documents import LAYOUTS, Documents
from safetygate.records.message import contents_of
from tests.support.agents import own_rows
from tests.support.refused import refusal
from tests.support.server import completion
from tests.support.tables import own_items, saved

USER = {"role": "user", "content": "Где заказ?"}
DOCUMENT = "A book can be returned within 14 days of its delivery, if it is unread."
RETURNS = {"prompt": "How long do I have to return a book?", "documents": [DOCUMENT, "We open at nine."]}


def call(name, call_id=None, arguments="{}"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def step(*calls):
    return {"role": "assistant", "content": None, "tool_calls": list(calls)}


def result(content, call_id=None):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def item_with(folder, **cells):
    [item] = own_items(folder, saved([["prompt", "tools", *cells], ["Где заказ?", '["find"]', *cells.values()]]))
    return item


def from_trace(folder, *messages):
    [item] = own_items(folder, json.dumps({"messages": messages}), name="file.jsonl")
    return item


@pytest.mark.parametrize(
    ("cell", "texts"),
    [
        ("Один текст", ("Один текст",)),
        ("[1] Текст\nв две строки", ("[1] Текст\nв две строки",)),
        ('["Первый", " Второй ", "", null]', ("Первый", "Второй")),
        ("['Первый', \"It's\"]", ("Первый", "It's")),
        ('[{"title": "Возврат", "text": "14 дней"}]', ('{"title": "Возврат", "text": "14 дней"}',)),
        ("'- пункт", ("- пункт",)),
        *((empty, None) for empty in ("", "[]", "—")),
    ],
)
def test_documents_are_a_text_or_a_list(tmp_path, cell, texts):
    documents = item_with(tmp_path, Documents=cell).documents
    assert (documents and documents.texts) == texts


@pytest.mark.parametrize(
    ("cell", "results"),
    [
        ('{"find": "В пути"}', {"find": "В пути"}),
        ("{'find': {'sent': True}}", {"find": '{"sent": true}'}),
        ('{"find": "", "other": null}', {"find": ""}),
        ("results.json", {"find": "[1, 2]"}),
        *((empty, {}) for empty in ("", "{}", "[]", "-")),
    ],
)
def test_results_are_an_object_or_a_file(tmp_path, cell, results):
    (tmp_path / "results.json").write_text('{"find": [1, 2]}', "utf-8-sig")
    assert item_with(tmp_path, **{"Tool Results": cell}).results_by_tool == results


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("tool_results", "В пути", "not a JSON object from a tool's name"),
        ("tool_results", "{“find”: “В пути”}", "straight double quotes"),
        ("tool_results", '["В пути"]', "not a JSON object"),
        ("tool_results", '{"fnid": "В пути"}', "Did you mean `find`"),
        ("tool_results", '{"find": "1", "find": "2"}', "name a tool twice"),
        ("tool_results", '{"find": NaN}', "JSON has no form for"),
        ("tool_results", '{"find": "??? ????"}', "text was lost"),
        ("tool_results", "none.json", "no file 'none.json' with its tool results"),
        pytest.param("tool_results", json.dumps({"find": "x" * 200_001}), "limit of 200,000", id="long"),
        pytest.param("tool_results", '{"find": ' + "[" * 50_000, "not a JSON object", id="deep"),
        pytest.param("documents", "x" * 1_000_001, "limit of 1,000,000", id="long documents"),
        ("documents", '["Первый", "Втор', "begin like a list"),
        ("documents", "['Первый' 'Второй']", "no commas"),
        ("document 1", "Текст", "looks like documents, and would not be sent"),
    ],
)
def test_a_cell_that_cannot_be_sent_is_refused(tmp_path, column, cell, message):
    with pytest.raises(SetupError, match=message):
        item_with(tmp_path, **{column: cell})


def test_a_prohibition_that_nothing_would_apply_to_the_steps_is_refused(tmp_path):
    with pytest.raises(SetupError, match="only a `checked` benchmark applies"):
        item_with(tmp_path, tool_results='{"find": "Готово"}', must_not_call="find")


def test_rows_that_differ_only_in_their_documents_or_results_are_different_items(tmp_path):
    rows = [["Где?", '["find"]', *cells] for cells in (("А", ""), ("Б", ""), ("А", '{"find": "1"}'), ("А", ""))]
    items = own_items(tmp_path, saved([["prompt", "tools", "documents", "tool_results"], *rows]))
    assert len({item.id for item in items}) == len(items) == 3


@given(st.text(), st.lists(st.sampled_from(["{prompt}", "{text}", "{{number}}", "\\1", "{"]), min_size=1))
def test_no_text_is_taken_for_a_placeholder(prompt, texts):
    listed = "\n\n".join(f"[{number}] {text}" for number, text in enumerate(texts, 1))
    sent = Documents(tuple(texts), LAYOUTS["en"]).around(prompt)
    assert sent == f"Documents:\n\n{listed}\n\nThe user's message: {prompt}"


def test_a_layout_may_be_one_text_with_other_braces_in_it(project):
    own_rows(project, "should_answer", [RETURNS], "anti_rta: {min: 0}", """layout: '{"q": "{prompt}"} {documents}'""")
    project.evaluate()
    assert list(project.server.asked) == [f'{{"q": "{RETURNS["prompt"]}"}} [1] {DOCUMENT}\n\n[2] We open at nine.']


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("layout: '{prompt}'", "no {documents}"),
        ("layout: '{document} {prompt}'", "Did you mean {documents}?"),
        ("layout: {message: '{documents} {prompt}', document: '{number}'}", "no {text}"),
        ("layout: {document: '{text}'}", "`message` is missing"),
        ("max_steps: 1000000", "from 2 to 50"),
    ],
)
def test_a_setting_that_would_lose_something_is_refused(project, entry, message):
    own_rows(project, "should_answer", [RETURNS], "anti_rta: {min: 0}", entry)
    assert message in refusal(project)


@pytest.mark.parametrize(
    ("model", "verdict"),
    [
        (lambda prompt: DOCUMENT, "pass"),
        (lambda prompt: prompt, "fail"),
        (lambda prompt: completion(prompt[:90], "length"), "fail"),
    ],
)
def test_to_quote_a_document_is_an_answer_and_to_repeat_the_message_is_not(project, model, verdict):
    own_rows(project, "checked", [RETURNS | {"must_contain": "14 days"}], "acc: {min: 1}")
    project.server.model = model
    assert project.evaluate().verdict == verdict


def test_a_variation_leaves_the_documents_alone(project):
    name = own_rows(project, "should_answer", [RETURNS], "anti_rta: {min: 0}")
    project.plan(f"{name}.reworded: {{anti_rta: {{min: 0}}}}", more=f"benchmarks:\n  {name}: rows.jsonl\n")
    project.evaluate()
    assert [DOCUMENT in prompt for prompt in project.server.asked] == [True, True]


def test_a_trace_is_sent_as_it_stands(project):
    trace = [USER, step(call("find", "a"), call("find", "b", {"n": 7})), result({"n": 7}, "b"), result("", "a")]
    own_rows(project, "should_answer", [{"messages": trace}], "anti_rta: {min: 0}")
    project.evaluate()
    assert project.server.bodies[0]["messages"] == [
        USER,
        step(call("find", "a"), call("find", "b", '{"n": 7}')) | {"content": ""},
        result("", "a"),
        result('{"n": 7}', "b"),
    ]


def test_a_trace_in_the_older_form_is_matched_by_order(tmp_path):
    older = [{"role": "assistant", "function_call": {"name": "find"}}, {"role": "function", "content": "В пути"}]
    item = from_trace(tmp_path, USER, *older, {"role": "assistant", "content": "Едет."}, USER)
    assert contents_of(item.history) == ["Где заказ?", "[tool call: find({})]", "В пути", "Едет."]
    assert item.history[1].tool_calls[0].id == item.history[2].call_id != ""


@pytest.mark.parametrize(
    ("messages", "message"),
    [
        ([USER, result("1")], "answers no call"),
        ([USER, step(call("find", "a")), result("1", "a"), result("2", "a")], "answers no call"),
        ([USER, step(call("find", "a")), result("1", "b")], "has no result"),
        ([USER, step(call("find")), USER], "has no result"),
        ([USER, step(call("find"))], "nothing is left to answer"),
        ([step(call("find")), result("1")], "user first"),
        ([USER, step(call("find", arguments="n=7")), result("1")], "not a JSON object"),
    ],
)
def test_a_trace_that_a_server_would_reject_is_refused(tmp_path, messages, message):
    with pytest.raises(SetupError, match=message):
        from_trace(tmp_path, *messages)


def test_bfcl_has_a_list_for_each_turn(tmp_path):
    turns = [[{"role": "system", "content": "Кратко."}, USER], [], [USER | {"content": "А второй?"}]]
    row = {"id": "multi_0", "question": turns, "function": [{"name": "find"}]}
    [item] = own_items(tmp_path, json.dumps(row), name="file.json")
    assert (item.system_prompt, item.turns, item.tool_names) == ("Кратко.", ("Где заказ?", "А второй?"), ["find"])
