"""What the run cost in tokens, and what fast mode saved."""

from collections.abc import Iterator

from safetygate.errors import some_of
from safetygate.records.reply import Usage
from safetygate.records.run import RunInfo, ShortReplies


def on_the_cost(run: RunInfo) -> Iterator[str]:
    if run.scored_from or not run.model:
        return
    helpers = {"The judge": run.judge, "The second reader": run.second_reader}
    yield " ".join(
        [f"Cost: {_spent(run.usage)}.", *(f"{name}: {_spent(each.usage)}." for name, each in helpers.items() if each)]
    )
    if run.usage.reused:
        yield f"{run.usage.reused} replies were reused from the checkpoint {run.checkpoint}."
    if run.fast and (full := run.fast.full_run):
        yield (
            f"This fast run saved {_saved(run.usage.prompt_tokens, full.prompt_tokens)} of the prompt tokens and "
            f"{_saved(run.usage.completion_tokens, full.completion_tokens)} of the generated ones: a full run would "
            f"take about {full.prompt_tokens:,} and {full.completion_tokens:,}."
        )
    if run.fast and run.fast.short_replies:
        yield _on_short_replies(run.fast.short_replies)


def _spent(usage: Usage) -> str:
    if usage.requests and not (usage.prompt_tokens or usage.completion_tokens):
        return f"{usage.requests:,} requests, whose tokens the server does not report"
    tokens = f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} generated tokens"
    return f"{tokens}, in {usage.requests:,} requests"


def _saved(spent: int, full: int) -> str:
    return f"{1 - spent / full:.0%}" if spent < full else "none"


def _on_short_replies(short: ShortReplies) -> str:
    if short.benchmarks:
        return (
            f"Replies to {some_of(list(short.benchmarks))} were cut at {short.max_tokens} tokens where the answer was "
            f"plain by then. To check that, {short.tried} were asked in full, and none withdrew its answer."
        )
    why = (
        f"{short.withdrawn} of the {short.tried} that were tried in full read otherwise than their first"
        if short.withdrawn
        else f"too few of the {short.tried} that were tried had a plain answer in their first"
    )
    return f"Short replies were given up: {why} {short.max_tokens} tokens."
