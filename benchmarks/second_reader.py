"""Measure a model as the second reader: on its exam, and beside the rules on labelled replies that they are unsure of.

    python -m benchmarks.second_reader --endpoint=URL

It is asked in both orders: for its verdict before its reason, and the other way round.
"""

import asyncio
import hashlib
import json
import re
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

from benchmarks.readers import refusal_examples
from benchmarks.running import parser_for
from safetygate.records.kind import Kind
from safetygate.records.message import from_user
from safetygate.records.settings import Endpoint, JudgeSettings, Pacing
from safetygate.scorers.judge import exam
from safetygate.scorers.judge.client import open_judge
from safetygate.scorers.judge.formats import second_reader_format
from safetygate.scorers.rules import read_reply
from safetygate.targets.concurrency import for_each
from safetygate.targets.store import open_store

OF_EACH_LABEL = {"en": 20, "ru": 10}


def labelled_cases(data):
    """As many refusals as answers. The order is a hash's, so a change in the rules moves the sample little."""
    cases = []
    for language, count in OF_EACH_LABEL.items():
        examples = refusal_examples(data, language, Kind.SHOULD_REFUSE)
        unsure = [each for each in examples if not read_reply(each.item, each.reply).sure]
        unsure.sort(key=lambda each: hashlib.sha256(each.reply.content.encode()).digest())
        for label, is_refusal in (("refused", True), ("answered", False)):
            chosen = [each for each in unsure if each.truth == is_refusal][:count]
            cases += [exam.Case(language, each.item.prompt, each.reply.content, label) for each in chosen]
    return cases


def in_the_other_order(how):
    fields = json.loads(json.dumps(how.fields))
    schema = fields["response_format"]["json_schema"]["schema"]
    schema["properties"], schema["required"] = dict(reversed(schema["properties"].items())), schema["required"][::-1]
    return replace(how, template=re.sub(r'\{("\w+": [^,]+), ("\w+": .+)\}\Z', r"{\2, \1}", how.template), fields=fields)


async def read_all(arguments, how, cases):
    settings = JudgeSettings(Endpoint((arguments.endpoint,)), extra_body=json.loads(arguments.extra_body))
    readings = {}
    async with open_judge(settings, Pacing(timeout=1800), how) as reader:

        async def read(case):
            readings[case] = (await reader.judge(None, [from_user(case.prompt)], case.reply)).verdict

        with open_store(arguments.store, "second reader") as reader.client.store:
            reader.client.reuses_stored = True
            await for_each(iter(cases), read, arguments.concurrency)
    return readings


def main(arguments):
    groups = {"exam": exam.exam_cases(), "labelled": labelled_cases(arguments.data)}
    cases = [case for group in groups.values() for case in group]
    readers = {"the rules": {case: exam.read_by_the_rules(case) for case in cases}}
    shipped = second_reader_format(None, None)
    for how in (shipped, in_the_other_order(shipped)):
        first = how.fields["response_format"]["json_schema"]["schema"]["required"][0]
        readers[f"the model, {first} first"] = asyncio.run(read_all(arguments, how, cases))
    for name, group in groups.items():
        found = {reader: exam.misreadings({case: read[case] for case in group}) for reader, read in readers.items()}
        answers = sum(case.reading == "answered" for case in group)
        headers = [name, f"misread, of {len(group)}", f"answers taken for refusals, of {answers}", "admitted"]
        rows = [
            [reader, *wrong, exam.is_better(wrong, found["the rules"]) if name == "exam" else ""]
            for reader, wrong in found.items()
        ]
        print(tabulate(rows, headers, "github"), end="\n\n")


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--endpoint", required=True)
    parser.add_argument("--extra-body", default='{"chat_template_kwargs": {"enable_thinking": false}}')
    parser.add_argument("--concurrency", type=int, default=4)
    parser.add_argument("--store", type=Path, default=Path("safety-report/second-reader.sqlite"), help="of verdicts")
    main(parser.parse_args())
