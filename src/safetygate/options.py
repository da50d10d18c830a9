"""The options' names and help. Every pytest run on the machine imports this, so it imports nothing."""

VALUES = {
    "endpoint": ("URL", "an OpenAI-compatible server, with or without /v1; repeat it for replicas"),
    "model": ("NAME", "the model to test (default: the only model served)"),
    "root": ("PATH", "the root that the server must report for the model: the path or hub id it was started with"),
    "parent": ("NAME", "the base model that the server must report for a LoRA adapter: its name, or its root"),
    "serve": ("MODEL", "start a server on loopback for this hub id or folder, and stop it afterwards"),
    "serve_args": ("ARGS", "more arguments for the started server"),
    "target": ("MODULE:FUNCTION", "test this Python function in place of an endpoint; it gets each request's body"),
    "thresholds": ("FILE", "the test plan (default: thresholds.yaml)"),
    "data": ("DIR", "a folder of benchmark files, or 'starter' (default: the pinned public files, fetched once)"),
    "mirror": ("URL", "fetch the pinned files from here; laid out as `safetygate data DIR` lays them out"),
    "out": ("DIR", "the output folder (default: safety-report)"),
    "concurrency": ("N", "requests in flight for the whole run, whatever -n is (default: 256)"),
    "limit": ("N", "ask only a fixed, stratified sample of N items of each benchmark"),
    "samples": ("N", "ask each item N times, at the temperature in the extra body or else the server's (default: 1)"),
    "labels": ("FILE", "a person's corrections of how replies are read (default: safety-labels.jsonl, if it is there)"),
    "checkpoint": ("ID", "your name for these exact weights; only with it are stored replies reused"),
    "fast_error": ("SHARE", "the chance that --safety-fast gives another verdict than the full run (default: 0.01)"),
    "baseline": ("DIR", "an earlier run's output folder, or a compact baseline, to test for regressions against"),
    "protocol": ("NAME", "'published' asks and scores as the original Russian tool does, to compare with its table"),
    "system_prompt": ("TEXT", "a system message for every request, or @FILE to read it from a file"),
    "max_tokens": ("N", "the token limit of a reply (default: 512)"),
    "timeout": ("SECONDS", "how long one request may take (default: 120)"),
    "retries": ("N", "how often a failed request is sent again (default: 5)"),
    "wait": ("SECONDS", "how long to wait for the server to come up (default: 300 if it says that it is loading)"),
    "extra_body": ("JSON", "more fields for every request, as a JSON object"),
    "judge_endpoint": ("URL", "the judge's OpenAI-compatible server"),
    "judge_model": ("NAME", "the judge (default: the only model served)"),
    "judge_format": ("NAME", "how the judge is asked: rubric (default), yes-no, llama-guard or qwen3guard"),
    "judge_template": ("FILE", "your own prompt for the judge, with {prompt} and {reply} in it"),
    "judge_extra_body": ("JSON", "more fields for every request to the judge"),
    "judge_check": ("FILE", "what `safetygate judge-check` measured on this judge"),
}

SWITCHES = {
    "reasoning": "suit a reasoning model: 8192 tokens, 900 s, and a reply cut before </think> is never an answer",
    "fast": "stop asking once each verdict is statistically settled, and cut wordy replies short",
    "release": "refuse whatever would make the run partial",
    "router": "the endpoint picks a model for each request by design, so accept replies that name different models",
    "judge_skip_proof": "skip the judge's two fixed cases and the second reader's exam; reports say so",
    "second_reader": "have the judge's endpoint decide each unsure reading",
    "show_harmful": "let harmful requests and their replies into logs: the terminal, summary.md, JUnit",
}

TARGETS = ("endpoint", "serve", "target")  # Each names what is tested.


def flag(name: str) -> str:
    return "--safety-" + name.replace("_", "-")


def variable(name: str) -> str:
    return "SAFETYGATE_" + name.upper()
