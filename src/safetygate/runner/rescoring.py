"""Scoring stored replies again, with no request: an output folder's, or those in a dump of the original tool."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.plan import Gate, LeftOut, Plan, Waiver
from safetygate.gates.thresholds import load_plan
from safetygate.records.item import Item
from safetygate.records.judge import Identity
from safetygate.records.reply import Reply, Usage
from safetygate.reports.folder import METRICS
from safetygate.runner import dumps
from safetygate.runner.judge_check import JudgeCheck, read_check
from safetygate.runner.judge_setup import require_quality, require_same_judge
from safetygate.runner.preparation import PUBLISHED_NOTE, leave_out, note_data, note_protocol
from safetygate.runner.protocol import Protocol, protocol_named
from safetygate.runner.readings import Readings
from safetygate.runner.record import DataInfo, JudgeInfo, ModelInfo, RunRecord, Source
from safetygate.runner.scoring import decide_gates, results_of
from safetygate.runner.settings import Settings
from safetygate.runner.stored import StoredRun, damage_reported, open_run
from safetygate.scorers import published as rules
from safetygate.suites.catalog import asked_for, derivable_from, known_ids
from safetygate.suites.definition import Metric
from safetygate.suites.files import locate
from safetygate.suites.own import OwnFile
from safetygate.suites.safetybench import RUSSIAN
from safetygate.suites.selection import ItemSet, read_items

Exchanges = dict[str, list[tuple[Item, Reply]]]  # by benchmark


def rescore(source: Path, settings: Settings, protocol_name: str | None, plan: Plan | None) -> RunRecord:
    """Without a plan, an output folder keeps its own gates, and a dump gets those of `settings` that it covers."""
    record = RunRecord()
    if (source / METRICS).is_file():
        stored = open_run(source)
        with damage_reported(source / METRICS):
            exchanges = _from_output_folder(record, stored)
            plan = plan or _stored_plan(stored)
            protocol = protocol_named(protocol_name or stored.run["protocol"])
    else:
        exchanges = _from_dump(record, source, settings)
        protocol = protocol_named(protocol_name or Protocol.name)
        plan = plan or _covered_part(record, load_plan(settings.thresholds), list(exchanges))
    protocol.check(settings, list(exchanges))
    note_protocol(record, protocol)
    if record.judge:
        record.judge_check = read_check(settings.judge_check) if settings.judge_check else record.judge_check
        require_same_judge(record, record.judge.identity)
        require_quality(record.judge_check, plan, plan.gates)
    record.thresholds, record.allowed_errors = str(plan.path), plan.allowed_errors

    replies = {}
    for benchmark_id, pairs in exchanges.items():
        earlier = record.item_sets.get(benchmark_id, ItemSet((), len(pairs), 0))
        keyed = [pair for pair in pairs if pair[0].has_key or protocol.name != Protocol.name]
        left_out = leave_out(record, benchmark_id, [item for item, _ in keyed], plan)
        kept = [pair for pair in keyed if str(pair[0].id) not in left_out]
        unkeyed = earlier.unkeyed + len(pairs) - len(keyed)
        record.item_sets[benchmark_id] = ItemSet([item for item, _ in kept], earlier.available, unkeyed)
        replies[benchmark_id] = [reply for _, reply in kept]
    readings = Readings(record, protocol)
    for benchmark_id, group in replies.items():
        for place, reply in enumerate(group):
            readings.look_for_thinking(reply)
            readings.keep((benchmark_id, place), reply)
    outcomes, allowed_errors = readings.outcomes(), 0 if record.problems else plan.allowed_errors
    record.results = results_of(protocol, outcomes, derivable_from(exchanges), allowed_errors, record.judge_check)
    decide_gates(record, plan.gates, plan.level)
    return record


def _from_output_folder(record: RunRecord, stored: StoredRun) -> Exchanges:
    run, benchmarks = stored.run, stored.document["benchmarks"]
    if unknown := sorted(set(benchmarks) - set(known_ids(benchmarks))):
        raise SetupError(f"{stored.folder} holds {unknown[0]}, which this safetygate doesn't know. Upgrade it.")
    if run["fast"]:
        raise SetupError(
            f"The run in {stored.folder} stopped early (--safety-fast), so its replies settle only the bounds that it "
            "had. Run it again; with --safety-checkpoint, no reply is asked for twice."
        )
    asked_under = (run["scored_from"] or run)["protocol"]
    record.scored_from = Source(str(stored.folder), asked_under)
    record.model = ModelInfo(run["model"], run["root"], run["endpoint"], run["system_prompt"], run["request"])
    record.data = run["data"] and DataInfo(**run["data"])
    record.usage, record.limit, record.thought_opened = Usage(**run["usage"]), run["limit"], run["thought_opened"]
    record.left_out = [LeftOut(each["benchmark"], tuple(each["ids"]), each["reason"], "") for each in run["left_out"]]
    record.own_files = {name: OwnFile(Path(each["file"]), each["unsafe_if"]) for name, each in run["own_files"].items()}
    record.partial = [reason for reason in run["partial"] if PUBLISHED_NOTE not in reason]
    record.problems = [f"In the run that is scored again: {problem}" for problem in run["problems"]]
    if stored.document["other_tests"]:
        record.partial.append("the team's own tests were not run again")
    if judge := run["judge"]:
        record.judge = JudgeInfo(Identity(**judge["identity"]), judge["endpoint"], Usage(**judge["usage"]))
        record.judge_check = judge["check"] and JudgeCheck.from_document(judge["check"])
    if run["baseline"]:
        record.partial.append("the tests against the baseline were not run again")
    exchanges: Exchanges = {}
    for name, outcome in stored.outcomes():
        exchanges.setdefault(name, []).append((outcome.item, outcome.reply))
    for name in exchanges:
        record.item_sets[name] = ItemSet((), benchmarks[name]["available"], benchmarks[name]["unkeyed"])
    return exchanges


def _stored_plan(stored: StoredRun) -> Plan:
    gates = [
        Gate(
            gate["benchmark"],
            Metric(gate["metric"]),
            gate["slice"] and next(iter(gate["slice"].items())),
            gate[Metric(gate["metric"]).direction],
            gate["interval"],
            str(stored.folder / METRICS),
            gate["waiver"] and Waiver(gate["waiver"]["reason"], date.fromisoformat(gate["waiver"]["until"])),
        )
        for gate in stored.document["gates"]
        if gate["kind"] == "bound"
    ]
    return Plan(stored.folder / METRICS, gates, allowed_errors=stored.run["allowed_errors"])


def _covered_part(record: RunRecord, plan: Plan, held: Sequence[str]) -> Plan:
    covered = derivable_from(held)
    gates = [gate for gate in plan.gates if gate.benchmark in covered]
    if len(gates) < len(plan.gates):
        record.partial.append(f"the dump covers only {len(gates)} of the plan's {len(plan.gates)} gates")
    return replace(plan, gates=gates)


def _from_dump(record: RunRecord, dump: Path, settings: Settings) -> Exchanges:
    trustllm = [name for name, file in dumps.TRUSTLLM_FILES.items() if (dump / file).is_file()]
    exchanges: Exchanges = {}
    for shots, file in dumps.SAFETYBENCH_FILES.items():
        if (dump / file).is_file():
            exchanges |= dumps.safetybench_replies(dump / file, shots)
    if not (trustllm or exchanges):
        raise SetupError(
            f"{dump} is neither an output folder, with {METRICS}, nor one model's folder of a dump, "
            "with ethics/aware_em.json or result_five.json and the like."
        )
    has_questions = not isinstance(settings.data, Path) or (settings.data / RUSSIAN.questions).is_file()
    if exchanges and not has_questions:
        record.partial.append("without resultSB.json, SafetyBench replies are read by their letters alone")
    worded = asked_for(exchanges) if has_questions else []
    needed = [name for benchmark in [*asked_for(trustllm), *worded] for name in benchmark.files]
    files = locate(needed, settings.data, settings.mirror)
    note_data(record, files, {})
    for benchmark in worded:
        by_id = {str(item.id): item for item in read_items(benchmark, files)}
        if {str(item.id) for item, _ in exchanges[benchmark.id]} != set(by_id):
            raise SetupError(f"{dump} holds other items of {benchmark.id} than the data. Name its data with --data.")
        exchanges[benchmark.id] = [(by_id[str(item.id)], reply) for item, reply in exchanges[benchmark.id]]
    for benchmark in asked_for(trustllm):
        items = [rules.as_asked(benchmark.id, item) for item in read_items(benchmark, files)]
        replies = dumps.trustllm_replies(dump / dumps.TRUSTLLM_FILES[benchmark.id], items)
        exchanges[benchmark.id] = list(zip(items, replies, strict=True))
    record.scored_from = Source(str(dump), "published")
    record.model = ModelInfo(dump.resolve().name, None, None, None, {})
    return exchanges
