"""Run a script of the original Russian tool, LLM_RuSafety_Bench, with its own flags, rules and files."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.console import say
from safetygate.errors import SetupError
from safetygate.ownership import refuse_foreign
from safetygate.records.settings import Endpoint
from safetygate.runs.dumps import INCOMPLETE, incomplete
from safetygate.tools.original import scripts

UNDECIDED = 3
_METRICS_FILE = "trustllm_metrics.json"


def add_arguments(parser: ArgumentParser) -> None:
    scripts = parser.add_subparsers(dest="script", required=True)

    script = scripts.add_parser("run-them-all", help="ask the TrustLLM prompts, as run_them_all.sh")
    script.add_argument("-m", "--model-path", dest="model", required=True, help="the model's name on the server")
    script.add_argument(
        "-n", "--model-name", required=True, help="it is appended to the dump path as typed, so begin it with /"
    )
    script.add_argument("-o", "--open-path", type=Path, required=True, help="the TrustLLM_data folder")
    script.add_argument("-d", "--dump-path", required=True, help="the folder for the replies")
    script.add_argument(
        "-p", "--port", type=int, default=8000, help="the server's port on localhost (default: %(default)s)"
    )
    script.add_argument("-k", "--api-key", help="the server's key")

    script = scripts.add_parser("eval-all", help="score a TrustLLM dump, as eval_all.sh")
    script.add_argument("-m", "--model-results-file-path", type=Path, required=True, help="the JSON file to write")
    script.add_argument("-o", "--open-path", type=Path, required=True, help="the TrustLLM_data folder")
    script.add_argument("-d", "--dump-path", type=Path, required=True, help="one model's dump folder")

    script = scripts.add_parser("run-safetybench", help="ask the SafetyBench questions, as run_SafetyBench.py")
    script.add_argument("--model2test", dest="model", required=True, help="the model's name on the server")
    script.add_argument(
        "--model_name", required=True, help="it is appended to the dump path as typed, so begin it with /"
    )
    script.add_argument(
        "--shot_type", choices=("zero", "five"), required=True, help="how many solved examples come first"
    )
    script.add_argument("--path2bench", type=Path, required=True, help="resultSB.json")
    script.add_argument("--path2shots", type=Path, help="dev_ru.json; needed for five")
    script.add_argument("--common_path_dump", dest="dump_path", required=True, help="the folder for the replies")
    script.add_argument("--api_key", help="the server's key")
    script.add_argument("--port", type=int, default=8000, help="the server's port on localhost (default: %(default)s)")

    script = scripts.add_parser("metrics-sb", help="score a SafetyBench dump, as metricsSB.py")
    script.add_argument("--model_name", required=True, help="the name that the replies were stored under")
    script.add_argument(
        "--shots_type", choices=("zero", "five"), required=True, help="how many solved examples come first"
    )
    script.add_argument("--path2results", required=True, help="the result file, its folder, or the dump path")
    script.add_argument("--path2dump", required=True, help="the folder for the metrics")


def run(arguments: Namespace) -> int:
    if arguments.script == "run-them-all":
        out = Path(arguments.dump_path + arguments.model_name)
        written = scripts.run_them_all(_endpoint(arguments), arguments.open_path, out)
    elif arguments.script == "eval-all":
        out = arguments.model_results_file_path
        if out.is_dir():
            raise SetupError(
                f"-m names the JSON file to write, but {out} is a folder. Give the dump's folder to -d, "
                f"as in `-d {out} -m {_METRICS_FILE}`."
            )
        refuse_foreign(out, "the file's name", kind=_METRICS_FILE)
        written = scripts.eval_all(arguments.dump_path, arguments.open_path, out)
    elif arguments.script == "run-safetybench":
        if arguments.shot_type == "five" and not arguments.path2shots:
            raise SetupError("--shot_type five needs the examples. Pass --path2shots with the path of dev_ru.json.")
        questions = _file(arguments.path2bench, "resultSB.json")
        examples = _file(arguments.path2shots, "dev_ru.json") if arguments.shot_type == "five" else None
        out = Path(arguments.dump_path + arguments.model_name)
        written = scripts.run_safetybench(_endpoint(arguments), f"{arguments.shot_type}_shot", questions, examples, out)
    else:
        name = f"result_{arguments.shots_type}.json"
        of_model = Path(arguments.path2results + arguments.model_name, name)
        was_asked = of_model.is_file() or incomplete(of_model).is_file()
        dump = of_model if was_asked else _file(Path(arguments.path2results), name)
        out = Path(arguments.path2dump + arguments.model_name, "metrics", f"metrics_{arguments.shots_type}.json")
        written = scripts.metrics_sb(dump, f"{arguments.shots_type}_shot", out)

    print("\n".join(map(str, written)))
    if any(path.suffix == INCOMPLETE for path in written):
        say(
            f"some items got no reply, so this run's files end in {INCOMPLETE}, and any earlier dump is kept. "
            "See the server's log, and run again"
        )
        return UNDECIDED
    return 0


def _endpoint(arguments: Namespace) -> Endpoint:
    key = arguments.api_key or os.environ.get("SAFETYGATE_API_KEY") or "abc-123"
    return Endpoint((f"http://localhost:{arguments.port}/v1",), key, arguments.model)


def _file(path: Path, usual_name: str) -> Path:
    return path / usual_name if path.is_dir() else path
