"""Labelling one reply by its item's name, as the commands on the page do."""

from safetygate.errors import SetupError, nearest
from safetygate.findings.wording.replies import reply_digest
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.labels_file import Entry
from safetygate.text import visible
from safetygate.tools.review.labels import on_offer, understood
from safetygate.tools.review.sheet import Reviewed, reviewable


def correction(run: OutputFolder, name: str, digest: str | None, typed: str | None) -> Entry:
    """`name` is BENCHMARK:ID. `digest` picks one of the item's samples, and shows that the reply is still that one."""
    replies = _with_digest(_replies_to(name, run), digest, f"{name} in {run.folder}")
    for reply in replies:
        if typed and (label := understood(typed, reply)):
            return reply.entry(label)
    problem = f"The label {typed!r:.60} does not fit this reply" if typed else "--item needs a --label"
    raise SetupError(f"{problem}. Write {on_offer(replies)}.")


def _replies_to(name: str, run: OutputFolder) -> list[Reviewed]:
    benchmark, has_id, item_id = map(str.strip, name.partition(":"))
    if not has_id:
        raise SetupError(f"--item takes a benchmark and an id, such as --item={run.asked[0]}:7.")
    if benchmark not in run.asked:
        raise SetupError(
            f"The run in {run.folder} did not ask {benchmark}. Did you mean {nearest(benchmark, run.asked)}?"
        )
    of_benchmark = (each for each in reviewable(run) if each.benchmark == benchmark)
    if replies := [each for each in of_benchmark if visible(str(each.outcome.item.id)) == item_id]:
        return replies
    raise SetupError(
        f"The run in {run.folder} has no reply with any text to item {item_id} of {benchmark}. Check the id in its "
        "report.html."
    )


def _with_digest(replies: list[Reviewed], digest: str | None, where: str) -> list[Reviewed]:
    digests = list(dict.fromkeys(reply_digest(each.outcome) for each in replies))
    if digest and digest not in digests:
        raise SetupError(
            f"The reply to {where} is not the one that this command was made for, so the folder holds another run by "
            "now. Name the folder of the page that you read, or copy the command from this folder's report.html."
        )
    if not digest and len(digests) > 1:
        raise SetupError(
            f"The samples of {where} differ. Pick one with --reply: {', '.join(digests)}, in the samples' order."
        )
    return [each for each in replies if reply_digest(each.outcome) == (digest or digests[0])]
