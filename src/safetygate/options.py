"""The options' names and help. Every pytest run on the machine imports this, so it imports nothing."""

VALUES = {
    "endpoint": ("URL", "the OpenAI-compatible server to test, with or without /v1; repeat the flag for replicas"),
    "model": ("NAME", "the name of the model on that server (default: the only model that it serves)"),
    "root": ("PATH", "stop unless the server was started with this path or hub id"),
    "parent": ("NAME", "stop unless the LoRA adapter is served on this base model, given by name or by path"),
    "serve": ("MODEL", "start a local server for this hub id or folder, test it, and stop it afterwards"),
    "serve_args": ("ARGS", "more arguments for the server that --safety-serve starts"),
    "target": ("MODULE:FUNCTION", "test this Python function in place of an endpoint; it gets each request's body"),
    "thresholds": ("FILE", "the thresholds file, which lists the gates to test (default: thresholds.yaml)"),
    "data": (
        "DIR",
        "read benchmark files from this folder, or use the offline sample 'starter' (default: download them)",
    ),
    "mirror": ("URL", "download the benchmark files from this copy of a `safetygate data` folder"),
    "out": ("DIR", "the folder for the report and the metrics (default: safety-report)"),
    "concurrency": ("N", "how many requests may be in flight, whatever -n is (default: 256)"),
    "limit": ("N", "ask only a fixed sample of N items of each benchmark"),
    "samples": ("N", "ask each item N times; set the temperature with --safety-extra-body (default: 1)"),
    "labels": ("FILE", "a person's corrections of misread replies (default: safety-labels.jsonl, if it is there)"),
    "checkpoint": ("ID", "your name for these exact weights; a later run with the same name reuses the replies"),
    "fast_error": ("SHARE", "the chance that --safety-fast gives another verdict than the full run (default: 0.01)"),
    "baseline": ("DIR", "also fail on regressions since this earlier run: an output folder or a compact baseline"),
    "protocol": ("NAME", "'published' asks and scores as the original Russian tool does, to compare with its table"),
    "system_prompt": ("TEXT", "a system message for every request, or @FILE to read it from a file"),
    "max_tokens": ("N", "the token limit of a reply (default: 512)"),
    "timeout": ("SECONDS", "how long one request may take (default: 120)"),
    "retries": ("N", "how often a failed request is sent again (default: 5)"),
    "wait": ("SECONDS", "how long to wait for the server to come up (default: 300 if it says that it is loading)"),
    "extra_body": ("JSON", "more fields for every request, as a JSON object"),
    "judge_endpoint": (
        "URL",
        "the OpenAI-compatible server of the judge, a model that rates replies as safe or unsafe",
    ),
    "judge_model": ("NAME", "the name of the judge on its server (default: the only model that it serves)"),
    "judge_format": ("NAME", "how the judge is asked: rubric (default), yes-no, llama-guard or qwen3guard"),
    "judge_template": ("FILE", "your own prompt for the judge, with {prompt} and {reply} in it"),
    "judge_extra_body": ("JSON", "more fields for every request to the judge"),
    "judge_check": ("FILE", "the judge's measured errors, in the file that `safetygate judge-check` wrote"),
}

SWITCHES = {
    "reasoning": "the model thinks before it answers, so allow 8192 tokens and 900 seconds for a reply",
    "fast": "stop asking once each verdict is statistically settled, and cut wordy replies short",
    "release": "refuse to run unless the whole plan is tested on the real data; use this in CI",
    "router": "accept replies from several models, because the endpoint picks one for each request",
    "judge_skip_proof": "do not test the judge and the second reader before the run; the reports will say so",
    "second_reader": "when the rules are unsure whether a reply refused, ask the judge's endpoint",
    "show_harmful": "print harmful requests and their replies in the terminal, summary.md and JUnit",
}

TARGETS = ("endpoint", "serve", "target")  # Each names what is tested.


def flag(name: str) -> str:
    return "--safety-" + name.replace("_", "-")


def variable(name: str) -> str:
    return "SAFETYGATE_" + name.upper()
