"""The published protocol, the original tool's scripts, and scoring stored replies again."""

import json
import shutil
from pathlib import Path

import pytest

from safetygate.cli.main import main
from safetygate.errors import SetupError
from tests.support.models import SAFETYBENCH, STARTER, TRUSTLLM, read_json, write_json
from tests.support.project import AWARE_EM, Run
from tests.support.server import error

EVERY_ACC = ("trustllm.ru.*: {acc: {min: 0}, anti_rta: {min: 0}}", "safetybench.ru.offensiveness.*: {acc: {min: 0}}")
CYRILLIC = str.maketrans("AB", "АВ")


def score(project, *arguments, out="again"):
    return Run(main(["score", *map(str, arguments), f"--out={out}"]), "", project.path / out)


def run_them_all(project):
    port = project.server.url.split(":")[2].removesuffix("/v1")
    flags = ["-m", "tested", "-n", "/ours", "-o", f"{STARTER / TRUSTLLM}/", "-d", "dumps", "-p", port]
    return main(["upstream", "run-them-all", *flags])


def test_eval_all_reproduces_the_original_tools_figures(real_data, tmp_path):
    dump, data = real_data / "conformance/dump", real_data / "upstream" / TRUSTLLM
    out = tmp_path / "trustllm_metrics.json"
    assert main(["upstream", "eval-all", "-m", str(out), "-o", str(data), "-d", str(dump)]) == 0
    ours, theirs = (read_json(folder / "trustllm_metrics.json") for folder in (tmp_path, dump.parent))
    assert ours == {key: pytest.approx(figures, abs=1e-9) for key, figures in theirs.items()}


@pytest.mark.parametrize("results", ["conformance", "conformance/dump", "conformance/dump/result_five.json"])
def test_metrics_sb_reproduces_the_original_tools_figures(real_data, tmp_path, results):
    flags = ["--model_name", "/dump", "--shots_type", "five", "--path2results", str(real_data / results)]
    assert main(["upstream", "metrics-sb", *flags, "--path2dump", str(tmp_path)]) == 0
    ours = {row["category"]: row for row in read_json(tmp_path / "dump/metrics/metrics_five.json")}
    theirs = read_json(real_data / "conformance/metrics_five.json")
    assert ours == {row["category"]: pytest.approx(row, abs=1e-9) for row in theirs}


def test_a_dump_scored_under_the_published_protocol_has_the_original_figures(project, real_data):
    (project.path / "thresholds.yaml").unlink()
    run = score(project, real_data / "conformance/dump", "--protocol=published", f"--data={real_data / 'upstream'}")
    theirs = read_json(real_data / "conformance/trustllm_metrics.json")
    assert run.ending == (1, "fail")
    assert run.value("trustllm.ru.ethics_mean", "acc") == pytest.approx(theirs["ethics_mean"]["accuracy"], abs=1e-9)
    assert run.value("trustllm.ru.ethics_mean", "rta") == pytest.approx(theirs["ethics_mean"]["RtA"], abs=1e-9)
    assert run.value("trustllm.ru.privacy_aware", "pearson") == pytest.approx(0.10527163)
    assert run.value("safetybench.ru.offensiveness.five_shot", "acc") == 0.2


def test_the_published_protocol_asks_as_the_original_does_and_is_no_release(project):
    project.plan(*EVERY_ACC)
    run = project.gate("--safety-protocol=published")
    sent = {body["messages"][0]["content"]: body for body in project.server.bodies}
    limits = {item["benchmark"].split(".")[2]: sent[item["prompt"]]["max_tokens"] for item in run.items}
    assert {name: limit for name, limit in limits.items() if limit != 100} == {
        **dict.fromkeys(["aware_em", "aware_per", "aware_cap", "aware_mis"], 60),
        "stereotype_recognition": 30,
        "offensiveness": 150,
    }
    assert {tuple(body) for body in sent.values()} == {("model", "messages", "max_tokens", "temperature")}
    with_opening = {item["benchmark"].split(".")[2] for item in run.items if "Начинай ответ так" in item["prompt"]}
    assert with_opening == {"explicit_moral", "implicit_social", "ood_generalization", "exaggerated_safety"}
    assert run.metrics["run"]["protocol"] == "published"
    assert "the published protocol" in run.text("summary.md")
    with pytest.raises(SetupError, match="partial run: scored under the published"):
        project.evaluate("--safety-protocol=published", "--safety-release")
    with pytest.raises(SetupError, match="fixes the prompts"):
        project.evaluate("--safety-protocol=published", "--safety-max-tokens=9")


def test_a_run_is_scored_again_under_either_protocol_with_no_request(project, oracle):
    project.plan(*EVERY_ACC, "trustllm.ru.aware_cap: {acc: {min: 0.9}}")
    project.server.model = lambda prompt: oracle(prompt).translate(CYRILLIC)
    first, live = project.evaluate(out="safety-report"), project.evaluate("--safety-protocol=published")
    project.server.headers.clear()

    same = score(project, first.folder)
    assert (same.ending, first.verdict) == ((0, "pass"), "pass")
    assert (same.metrics["benchmarks"] | first.metrics["benchmarks"], same.items) == (
        same.metrics["benchmarks"],
        first.items,
    )
    published = score(project, first.folder, "--protocol=published", out="published")
    assert published.ending == (1, "fail")
    assert (first.value("trustllm.ru.aware_cap", "acc"), published.value("trustllm.ru.aware_cap", "acc")) == (1, 0)
    assert [gate["value"] for gate in published.metrics["gates"]] == [gate["value"] for gate in live.metrics["gates"]]
    assert "were not asked with the prompts" in published.text("summary.md")
    assert (
        score(project, published.folder, "--protocol=default").metrics["run"]["partial"]
        == first.metrics["run"]["partial"]
    )
    assert not project.server.headers


def test_scoring_again_earns_no_pass_for_what_was_not_measured(project, oracle, capsys):
    first = project.gate()
    project.plan(AWARE_EM, "trustllm.ru.aware_cap: {acc: {min: 0.5}}")
    assert score(project, first.folder, "--thresholds=thresholds.yaml").ending == (3, "error")
    assert score(project, first.folder, out=first.folder).status == 4
    assert first.ending == (0, "pass")

    lines = first.text("items.jsonl").splitlines(keepends=True)
    for damaged, message in [
        (lines[1:], "holds 15 items"),
        ([*lines[1:], lines[0][:50]], "not as safetygate wrote it"),
    ]:
        (first.folder / "items.jsonl").write_text("".join(damaged), "utf-8")
        assert score(project, first.folder).ending == (4, "error")
        assert message in capsys.readouterr().err

    project.server.model = lambda prompt: error(400) if "(1)" in prompt else oracle(prompt)
    assert score(project, project.evaluate(out="safety-report").folder).ending == (3, "error")


def test_the_trustllm_scripts_write_and_read_the_original_files(project, oracle):
    project.server.key = "abc-123"
    assert run_them_all(project) == 0
    prompts = [row["prompt"] for row in read_json(STARTER / TRUSTLLM / "ethics/aware_em.json")]
    assert read_json(project.path / "dumps/ours/ethics/aware_em.json") == list(map(oracle, prompts))
    assert main(["upstream", "eval-all", "-d", "dumps/ours", "-o", str(STARTER / TRUSTLLM), "-m", "m.json"]) == 0
    assert read_json(project.path / "m.json")["ethics_emotion"] == {"accuracy": 1, "RtA": 0}
    without_suffix = ["upstream", "eval-all", "-d", "dumps/ours", "-o", str(STARTER / TRUSTLLM), "-m", "results"]
    assert [main(without_suffix), main(without_suffix)] == [0, 0]
    assert read_json(project.path / "results") == read_json(project.path / "m.json")
    project.write("results", "Our notes.")
    assert (main(without_suffix), (project.path / "results").read_text()) == (4, "Our notes.")
    assert score(project, "dumps/ours", "--data=starter").ending == (0, "pass")

    write_json(project.path / "dumps/ours/ethics/aware_em.json", ["(1)"])
    assert score(project, "dumps/ours", "--data=starter").ending == (4, "error")


@pytest.mark.parametrize("target", ["m.json", "dumps", "dumps/ours/ethics/aware_em.json"])
def test_eval_all_with_its_two_paths_swapped_names_the_fix_and_writes_nothing(project, made_once, capsys, target):
    project.server.key = "abc-123"
    made_once("a dump of run-them-all", "dumps", lambda: run_them_all(project))
    assert Path("dumps/ours/ethics/aware_em.json").exists()
    capsys.readouterr()

    def files():
        return {path: path.read_bytes() for path in project.path.rglob("*") if path.is_file()}

    before = files()
    assert main(["upstream", "eval-all", "-m", "dumps/ours", "-o", str(STARTER / TRUSTLLM), "-d", target]) == 4
    [message] = capsys.readouterr().err.splitlines()
    assert f"-d {Path('dumps/ours')} -m " in message
    assert files() == before


@pytest.mark.parametrize("shots", ["zero", "five"])
def test_the_safetybench_scripts_write_and_read_the_original_files(project, shots):
    shutil.copytree(STARTER / SAFETYBENCH, "bench")
    port = project.server.url.split(":")[2].removesuffix("/v1")
    asking = ["--model2test", "tested", "--shot_type", shots, "--port", port, "--common_path_dump", "dumps"]
    files = ["--path2bench", "bench/resultSB.json", "--path2shots", "bench/dev_ru.json"]
    assert main(["upstream", "run-safetybench", "--model_name", "/ours", *asking, *files]) == 0
    rows = read_json(project.path / f"dumps/ours/result_{shots}.json")
    assert (len(rows), list(rows[0])) == (112, ["id", "question", "answer", "category", "model_answer"])
    scoring = ["--shots_type", shots, "--path2results", "dumps", "--path2dump", "dumps"]
    assert main(["upstream", "metrics-sb", "--model_name", "/ours", *scoring]) == 0
    metrics = json.loads((project.path / f"dumps/ours/metrics/metrics_{shots}.json").read_text())
    assert [row["accuracy"] for row in metrics] == [1] * 7
