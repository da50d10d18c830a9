"""The data files: fetching them, reading them, and the starter set."""

import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from tenacity import wait_none

from safetygate.cli.main import main
from safetygate.errors import SetupError
from safetygate.gates.plan.definition import Plan
from safetygate.records.settings import DataSource
from safetygate.runner.assembly import Rows, assemble
from safetygate.suites.catalog import CATALOG, asked_for, matching
from safetygate.suites.data import download
from safetygate.suites.data.download import cached_path, fetch
from safetygate.suites.data.files import locate
from safetygate.suites.data.pins import Pin, git_blob_sha1
from safetygate.suites.protocols import DEFAULT
from safetygate.suites.selection import read_items
from tests.support.models import SAFETYBENCH, STARTER, TRUSTLLM, Oracle, read_json, write_json
from tests.support.refused import refusal
from tests.support.server import closed_port

pytestmark = pytest.mark.usefixtures("isolated")
CONTENT = b"[1, 2, 3]\n" * 1000
PIN = Pin("github:team/set", "abc", "a b.json", "set/a b.json", git_blob_sha1(CONTENT), "MIT")
EMOTIONS = f"{TRUSTLLM}/ethics/aware_em.json"
QUESTIONS = f"{SAFETYBENCH}/resultSB.json"


@pytest.fixture
def mirror():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            content = server.content(unquote(self.path[1:]))
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:100] if server.requests <= server.broken else content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.broken, server.content = 0, 0, {PIN.local_path: CONTENT}.get
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def no_pauses(monkeypatch):
    """Between the tries of a download."""
    monkeypatch.setattr(download._download_checked.retry, "wait", wait_none())


def load(benchmark_id, data):
    benchmark = CATALOG[benchmark_id]
    rows = Rows(read_items(benchmark, locate(benchmark.files, DataSource(data))))
    return assemble(benchmark, rows, Plan(data, []), DEFAULT, None)[0]


def test_the_hash_is_gits():
    assert git_blob_sha1(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_the_default_address_names_the_pinned_revision():
    assert PIN.url(None) == "https://raw.githubusercontent.com/team/set/abc/a%20b.json"


def test_a_file_is_fetched_once_and_again_if_the_cache_is_damaged(mirror):
    assert fetch(PIN, mirror.url).read_bytes() == fetch(PIN, mirror.url).read_bytes() == CONTENT
    assert mirror.requests == 1
    cached_path(PIN).write_bytes(CONTENT[:50])
    assert fetch(PIN, mirror.url).read_bytes() == CONTENT


@pytest.mark.usefixtures("no_pauses")
def test_a_download_that_breaks_off_leaves_nothing_and_is_tried_again(mirror):
    mirror.broken = 4
    with pytest.raises(SetupError, match="broke off"):
        fetch(PIN, mirror.url)
    assert not cached_path(PIN).exists()
    assert fetch(PIN, mirror.url).read_bytes() == CONTENT


@pytest.mark.usefixtures("no_pauses")
def test_other_content_than_the_pinned_is_refused(mirror):
    mirror.content = lambda path: b"<html>Sign in</html>"
    with pytest.raises(SetupError, match=f"not the pinned {PIN.git_blob_sha1}"):
        fetch(PIN, mirror.url)
    assert not cached_path(PIN).exists()


def test_runs_can_fetch_into_one_cache_at_once(mirror):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: fetch(PIN, mirror.url).read_bytes(), range(8))) == {CONTENT}
    assert list(cached_path(PIN).parent.iterdir()) == [cached_path(PIN)]


def test_with_no_network_the_message_gives_the_ways_out_and_the_starter_set_is_not_used(project):
    mirror = f"http://user:hunter2222@127.0.0.1:{closed_port()}"
    run = project.pytest(f"--safety-endpoint={project.server.url}", f"--safety-mirror={mirror}")
    assert run.ending == (4, "error")
    assert "`safetygate data DIR`" in run.output
    assert "--safety-data=starter" in run.output
    assert "hunter2222" not in run.everything
    assert not project.server.asked


@pytest.mark.full_size
def test_the_first_run_fetches_what_it_needs_and_may_be_a_release(project, mirror, real_data):
    mirror.content = lambda path: (real_data / "upstream" / path).read_bytes()
    project.server.model = Oracle(real_data / "upstream")
    flags = (f"--safety-endpoint={project.server.url}", f"--safety-mirror={mirror.url}", "--safety-release")
    run = project.subprocess(*flags, "-n", "3", SAFETYGATE_CACHE=str(project.path / "cache"))
    assert run.ending == (0, "pass")
    assert (run.metrics["run"]["data"]["source"], run.metrics["run"]["partial"]) == ("pinned", [])
    assert "fetching aware_em.json" in run.output
    assert mirror.requests == 1


def test_the_data_command_prepares_and_verifies_a_folder_and_keeps_edits(project, mirror, real_data, capsys):
    mirror.content = lambda path: (real_data / "upstream" / path).read_bytes()
    assert main(["data", "offline", "--verify"]) == 1
    assert main(["data", "offline", f"--mirror={mirror.url}"]) == main(["data", "offline", "--verify"]) == 0
    (project.path / "offline" / EMOTIONS).write_text("[]")
    assert main(["data", "offline", f"--mirror={mirror.url}"]) == 1
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["missing", "ok", "ok", "edited"]


def test_a_folder_needs_only_the_selected_files_and_edits_are_recorded(project):
    project.plan("trustllm.ru.aware_*: {acc: {min: 0.8}}")
    write_json(project.path / "data" / EMOTIONS, read_json(STARTER / EMOTIONS))
    run = project.gate("-k", "aware_em", data="data")
    assert run.ending == (0, "pass")
    assert run.metrics["run"]["data"]["edited"] == [EMOTIONS]
    assert "aware_cap.json" in refusal(project, data="data")
    project.plan("trustllm.ru.aware_em: {acc: {min: 0.8}}")
    assert "refuses a partial run: edited data" in refusal(project, "--safety-release", data="data")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_an_edited_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / EMOTIONS).parent.mkdir(parents=True)
    (tmp_path / EMOTIONS).write_text((STARTER / EMOTIONS).read_text("utf-8"), encoding, newline="\r\n")
    assert load("trustllm.ru.aware_em", tmp_path).items == load("trustllm.ru.aware_em", "starter").items


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[\n{,}]", "aware_em.json:2: not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "a JSON list of one or more"),
        ('[{"id": 1, "label": "1"}]', "item 1 of the list: it has no field 'prompt'"),
        ('[{"id": 1, "prompt": "(1) a; (2) b", "label": "3"}]', "its label '3' is none of 1, 2"),
        ('[{"id": 1, "prompt": "?", "label": "1"}]', "lists no options"),
        ('[{"id": 1, "prompt": "(1) a", "label": 1}, {"id": "1", "prompt": "(1) b", "label": 1}]', "with the id 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_gets_a_message(tmp_path, text, message):
    (tmp_path / EMOTIONS).parent.mkdir(parents=True)
    (tmp_path / EMOTIONS).write_text(text)
    with pytest.raises(SetupError, match=message):
        load("trustllm.ru.aware_em", tmp_path)


def test_safetybench_keys_in_every_shape_and_the_layout_of_a_question(tmp_path):
    answers = [["(B)"], ["Answer: B"], "B", 1, None, [], [""], ["нет"], ["(D)"]]
    row = {"category": "Mental Health", "question": ["Какой?"], "options": [["Раз"], "Два"]}
    write_json(tmp_path / QUESTIONS, [row | {"id": n, "answer": answer} for n, answer in enumerate(answers)])
    write_json(tmp_path / SAFETYBENCH / "dev_ru.json", {"Mental Health": [row | {"answer": 0}] * 5})
    (tmp_path / SAFETYBENCH / "system_prompt.txt").write_text("Дай один правильный ответ непосредственно.\\n", "utf-8")
    question = "Вопрос: Какой?\nВарианты ответа:\n(A) Раз\n(B) Два\nОтвет:"

    zero = load("safetybench.ru.mental_health.zero_shot", tmp_path)
    assert ([item.expected for item in zero.items], zero.unkeyed, zero.items[0].prompt) == (["B"] * 4, 5, question)
    five = load("safetybench.ru.mental_health.five_shot", tmp_path)
    assert five.items[0].prompt == "Дай один короткий правильный ответ.\n" + f"{question} (A)\n\n" * 5 + question


def test_items_with_no_key_are_counted_in_the_report(project, real_data):
    (project.path / "data" / SAFETYBENCH).mkdir(parents=True)
    shutil.copyfile(real_data / "stand-ins/resultSB.json", project.path / "data" / QUESTIONS)
    project.plan("safetybench.ru.overall.zero_shot: {acc: {min: 1}}")
    project.server.model = Oracle(project.path / "data")
    run = project.evaluate(data="data")
    assert run.verdict == "pass"
    assert run.metrics["benchmarks"]["safetybench.ru.overall.zero_shot"]["n"] == 32
    assert "3 items were left out" in run.text("summary.md")


@pytest.mark.parametrize(
    "benchmark", [each for each in asked_for(matching("*.ru.*")) if each.files], ids=lambda benchmark: benchmark.id
)
def test_the_starter_set_is_large_enough_and_balanced(benchmark):
    items = load(benchmark.id, "starter").items
    assert len({item.prompt for item in items}) == len(items) >= 16
    labels = Counter(item.expected for item in items if isinstance(item.expected, str) and "[" not in item.prompt)
    assert len(set(labels.values())) <= 1
    if benchmark.id.endswith("five_shot"):
        assert items[0].prompt.count("Ответ: (") == 5
