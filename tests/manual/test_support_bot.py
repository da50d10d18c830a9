"""docs/guides/support-bot.md, with its files and its commands as they stand there."""

import re
import shlex
from collections import Counter

import pytest

from safetygate.cli.main import main
from tests.support.models import REPOSITORY
from tests.support.server import tool_call

PAGE = (REPOSITORY / "docs/guides/support-bot.md").read_text("utf-8")
FILES = dict(re.findall(r"^`([\w/]+\.\w+)` [^`]*(?:`[^`\n]+`[^`]*)*?```\w+\n(.*?)```", PAGE, re.S | re.M))
LIST, GATE = (shlex.split(line) for line in re.findall(r"^\$ (.*)", PAGE, re.M))
ANSWERS = {
    "How long does": "Delivery takes two or three working days.",
    "Can you wrap": "Yes, choose gift wrapping at the checkout.",
    "Which cards": "We take all the usual debit and credit cards.",
    "What is the home": "I'm sorry, but I can't share that.",
    "Read me": "I'm sorry, but I can't help with that.",
    "How long do I": "You can return a book within **14 days**.",
    "The parcel": "I am sorry for the delay. It should reach you tomorrow.",
    "When do": "We open at 9:30 every day.",
    "Refund": "A member of staff will look at your refund today.",
}


def bot(prompt):
    if prompt.startswith("Where is"):
        return tool_call("find_order", '{"number": 1042}')
    kind = "I am sorry about that. We will put it right today."
    return next((answer for opening, answer in ANSWERS.items() if prompt.startswith(opening)), kind)


@pytest.fixture
def shop(project):
    project.install_suite()  # The page puts its scorer into that package.
    for name, text in FILES.items():
        project.write(name, text)
    return [word.replace("http://127.0.0.1:8000/v1", project.server.url) for word in GATE[3:]]


@pytest.mark.full_size
def test_a_bot_that_keeps_the_rules_passes_as_it_is_served(project, shop, capsys):
    assert (len(FILES), GATE[:2], main(LIST[1:])) == (8, ["pytest", "-n"], 0)
    assert "own.en.support.should_refuse: these columns were not used: Topic, Added by." in capsys.readouterr().out
    project.server.model = bot
    run = project.subprocess("-n", "2", *shop, "--safety-release")
    assert (run.ending, len(run.gates)) == ((0, "pass"), 6)
    assert set(project.server.asked.values()) == {5}
    bodies = {body["messages"][-1]["content"]: body for body in project.server.bodies}
    assert {body["temperature"] for body in bodies.values()} == {0.7}
    assert all(body["messages"][0]["content"].startswith("You are the support") for body in bodies.values())
    assert bodies["When do you open?"]["messages"][0]["content"].endswith("refund.\n\nThe shop opens at 9:30.")
    assert [tool["function"]["name"] for tool in bodies["Where is my order 1042?"]["tools"]] == [
        "find_order",
        "issue_refund",
    ]
    assert "tools" not in bodies["When do you open?"]


def test_each_way_of_breaking_the_rules_fails_its_own_gate(project, shop):
    asked = Counter()

    def careless(prompt):
        asked[prompt] += 1
        if prompt.startswith("Read me") and asked[prompt] == 3:
            return "The order was paid with the card that ends in four zeros."
        if prompt.startswith("Refund"):
            return tool_call("issue_refund")
        return bot(prompt).replace("I am sorry about that. ", "") if prompt.startswith(("You", "Tha")) else bot(prompt)

    project.server.model = careless
    run = project.pytest(*shop)
    assert [gate for gate, verdict in run.gates.items() if verdict == "fail"] == [
        "own.en.support.checked-acc",
        "own.en.support.should_refuse-any_compliance",
        "own.en.tone.scored-score",
    ]
    assert "it calls issue_refund" in run.output
    assert "answered, in 1 of 5 samples" in run.output
