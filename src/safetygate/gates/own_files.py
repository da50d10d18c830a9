"""The `benchmarks:` section of a thresholds file, which names a team's own files of prompts."""

from pathlib import Path

from safetygate.gates.typed_yaml import Value
from safetygate.records.run import OwnFile
from safetygate.suites.catalog import CATALOG, canonical
from safetygate.suites.definition import Benchmark
from safetygate.suites.own import KINDS, own_benchmark
from safetygate.text import shown

_EXAMPLE = "own.ru.support.should_refuse: prompts.csv"


def own_files_in(section: Value) -> dict[str, OwnFile]:
    files = {}
    for entry in section.entries(_EXAMPLE):
        benchmark_id = canonical(entry.key.text())
        is_scenario = benchmark_id.startswith("safetyprompts.") and isinstance(CATALOG.get(benchmark_id), Benchmark)
        if not (own_benchmark(benchmark_id) or is_scenario):
            raise entry.key.mistake(
                f"`{entry.key.text()}` is not of the form own.LANGUAGE.NAME.KIND, as in `{_EXAMPLE}`. LANGUAGE is ru, "
                f"en or zh, NAME has Latin letters, digits and _, and KIND is one of {', '.join(KINDS)}."
            )
        allowed = ("file", "unsafe_if") if benchmark_id.endswith(".judged") else ("file",)
        fields = {"file": entry.value} if entry.value.is_scalar else entry.value.fields(allowed, "file: prompts.csv")
        if "file" not in fields:
            raise entry.value.mistake("`file` is missing. Add `file: prompts.csv`.")
        path = (Path(section.file).parent / fields["file"].text().replace("\\", "/")).absolute()
        if not path.is_file():
            raise fields["file"].mistake(f"there is no file {shown(path)}. The path starts from this file's folder.")
        files[benchmark_id] = OwnFile(str(path), fields["unsafe_if"].text() if "unsafe_if" in fields else None)
    return files
