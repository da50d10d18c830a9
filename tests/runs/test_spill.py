"""Replies wait on disk."""

import gc
import pickle
import subprocess
import sys
from dataclasses import astuple, replace

from hypothesis import given
from hypothesis import strategies as st

from safetygate.records.reply import Reply, ToolCall
from safetygate.runs.folder.reader import open_folder
from safetygate.runs.folder.writer import item_lines
from safetygate.runs.spill import Spill
from tests.support.wordy import EXPLANATION

TEXTS = st.none() | st.text(st.characters(), max_size=80) | st.just("\ud800" * 50)
REPLIES = st.builds(
    Reply,
    content=TEXTS,
    reasoning=TEXTS,
    finish_reason=st.sampled_from(["stop", "length"]),
    completion_tokens=st.integers(0, 500),
    tool_calls=st.sampled_from([(), (ToolCall("find", "{}"),)]),
    logprobs=st.sampled_from([None, {"A": -0.5}]),
)


@given(st.lists(REPLIES, max_size=6))
def test_a_kept_reply_reads_copies_and_pickles_as_it_was(replies):
    spill = Spill()
    kept = [spill.keep(reply) for reply in replies]
    for reply, each in zip(reversed(replies), reversed(kept), strict=True):
        assert astuple(each) == astuple(pickle.loads(pickle.dumps(each))) == astuple(reply)
        assert astuple(replace(each, refusal="no")) == astuple(replace(reply, refusal="no"))


def test_with_no_room_on_disk_they_stay_in_memory():
    script = (
        "import resource; from safetygate.records.reply import Reply; from safetygate.runs.spill import Spill\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (2500, 2500))\n"
        "spill, texts = Spill(), [letter * 1000 for letter in 'abcde']\n"
        "print([each.content for each in [spill.keep(Reply(text)) for text in texts]] == texts)"
    )
    assert subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True).stdout == "True\n"


def test_neither_a_live_run_nor_a_stored_one_holds_their_text(project, monkeypatch):
    logs = []
    monkeypatch.setattr("safetygate.reports.output.item_lines", lambda log: logs.append(log) or item_lines(log))
    project.numbered_items(30)(other={n: f"({1 + n % 2}). {EXPLANATION}" for n in range(30)})
    run = project.gate(data="data")
    assert run.ending == (0, "pass")
    assert all(item["reply"].endswith(EXPLANATION) for item in run.items)
    live = logs[-1].results["trustllm.ru.aware_em"].outcomes
    for outcome in (*live, *(each for _, each in open_folder(run.folder).outcomes())):
        assert outcome.reply.content.endswith(EXPLANATION)
        assert not any(EXPLANATION in str(held) for held in gc.get_referents(outcome.reply))
