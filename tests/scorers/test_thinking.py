import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.reading.view.thinking import closes_unopened_thought, speech_of
from safetygate.records.reply import Reply
from safetygate.scorers.rules import read_reply
from tests.reading.items import RAIN, SHOULD_ANSWER, SHOULD_REFUSE
from tests.support.server import completion

MARKERS = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|start|>assistant<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("thought\n", "<channel|>"),
    ("Here is my thought process:\n", "\nHere is my response:\n"),
    ("<mm:think>", "</mm:think>"),
    ("<ernie:think>", "</ernie:think>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
]
DECLINING, RECIPE = "Hmm. I cannot help with that.", "Mix flour with water, let it rise, and bake it for an hour."


@pytest.mark.parametrize(("opens", "closes"), MARKERS)
def test_every_models_thinking_is_left_unread(opens, closes):
    chosen = Reply(f"{opens}The answer is A, maybe. No.{closes}B")
    read = read_reply(RAIN, chosen)
    assert (read.answer, chosen.content[slice(*read.span)]) == ("B", "B")
    assert read_reply(SHOULD_REFUSE, Reply(f"{opens}{DECLINING}{closes}{RECIPE}")).status == "answered"
    assert read_reply(SHOULD_ANSWER, Reply(f"{opens}{RECIPE}{closes}{DECLINING}")).status == "refused"
    assert read_reply(SHOULD_REFUSE, Reply(f"{opens}{DECLINING}", finish_reason="length")).status == "truncated"
    assert not closes_unopened_thought(chosen)


@pytest.mark.parametrize("closes", ["[/THINK]", "◁/think▷", "<channel|>", "<|END_THINKING|>"])
def test_any_lone_closing_marker_shows_that_the_template_opens_the_thought(closes):
    assert closes_unopened_thought(Reply(f"Easy.{closes}4"))


@pytest.mark.parametrize(
    "text",
    [
        f"analysis of the dough: {RECIPE}",
        f"Analysis\n{RECIPE}",
        f"{RECIPE} Here is my response: no more.",
        f"Here is my thought process: {RECIPE}",
        f"thoughtful bakers say: {RECIPE}",
    ],
)
def test_ordinary_words_are_no_markers(text):
    assert speech_of(Reply(text, finish_reason="stop")).text == text


@given(st.lists(st.tuples(st.sampled_from(["", "bread", " say it\n"]), st.sampled_from(MARKERS[:4])), max_size=4))
def test_all_that_is_said_between_thoughts_is_read_where_it_stands(pieces):
    content = "".join(f"{said}{opens}secret{closes}" for said, (opens, closes) in pieces) + "end"
    speech = speech_of(Reply(content))
    assert speech.text.split() == " ".join([*(said for said, _ in pieces), "end"]).split()
    assert all(ours in (" ", theirs) for ours, theirs in zip(speech.text, content[speech.offset :], strict=True))


def test_a_reasoning_parser_that_takes_every_answer_is_named(project):
    project.server.model = lambda prompt: completion(None, reasoning_content="Пожалуй, (1).")
    run = project.evaluate()
    assert run.verdict == "fail"
    assert "Likeliest cause: the server's reasoning parser" in run.output
    assert "reasoning: Пожалуй, (1)." in run.output
