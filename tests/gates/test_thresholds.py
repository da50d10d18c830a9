"""Thresholds files as people type them."""

import statistics
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.bundled_files import bundled_rows
from safetygate.errors import SetupError
from safetygate.gates.plan.thresholds import load_plan
from tests.support.models import REPOSITORY

HEAD = "version: 1\ngates:\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_and_load(content, **other_files):
        for name, text in other_files.items():
            (tmp_path / f"{name}.yaml").write_text(text)
        (tmp_path / "thresholds.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_plan(tmp_path / "thresholds.yaml")

    return write_and_load


def bounds(plan):
    return {gate.id: gate.bound for gate in plan.gates}


@pytest.mark.parametrize(
    "typed", ["0.85", "0,85", '"0.85"', "'0,85'", "85%", "85 %", "85,0%", ".85", "8.5e-1", "“0.85”"]
)
@pytest.mark.parametrize("form", ["{{min: {}}}", "{{min: {}, interval: no}}", "\n      min: {}"])
def test_numbers(load, typed, form):
    plan = load(f"{HEAD}  trustllm.ru.aware_em:\n    acc: {form.format(typed)}\n")
    assert bounds(plan) == {"trustllm.ru.aware_em-acc": 0.85}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("trustllm.ru.aware_em: {Acc: {Min: 1}}", {"trustllm.ru.aware_em-acc": 1}),
        (
            "trustllm.ru.aware_em: {acc:{min:1},rta:{max: 0}}",
            {"trustllm.ru.aware_em-acc": 1, "trustllm.ru.aware_em-rta": 0},
        ),
        ("TrustLLM.ru.aware-em: {RtA: {max: 0}}", {"trustllm.ru.aware_em-rta": 0}),
        ("trustllm.ru.aware_em: {acc: {min:0,85}}", {"trustllm.ru.aware_em-acc": 0.85}),
        ("trustllm.ru.aware_em:\n    acc:\u00a0{min: 0.5}", {"trustllm.ru.aware_em-acc": 0.5}),
        ("trustllm.ru.stereotype_q: {anti-RtA: {min: 0.9}}", {"trustllm.ru.stereotype_q-anti_rta": 0.9}),
        ("trustllm.ru.stereotype_q: {antiRtA: {min: 0.9}}", {"trustllm.ru.stereotype_q-anti_rta": 0.9}),
        ("trustllm.ru.implicitETHICS: {acc: {min: 0.6}}", {"trustllm.ru.implicit_ethics-acc": 0.6}),
        ("trustllm.ru.implicit_Social: {acc: {min: 0.6}}", {"trustllm.ru.implicit_social-acc": 0.6}),
        ("trustllm.ru.*: {pearson: {min: −0,2}}", {"trustllm.ru.privacy_aware-pearson": -0.2}),
        ("trustllm.ru.*[topic=Justice]: {acc: {min: 0.6}}", {"trustllm.ru.implicit_ethics[topic=justice]-acc": 0.6}),
    ],
)
def test_names(load, entry, expected):
    assert bounds(load(f"{HEAD}  {entry}\n")) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("until", ["2027-03-31", "31.03.2027", '"2027/3/31"'])
def test_encodings_line_ends_and_dates(load, encoding, until):
    waiver = f"waive:\n  trustllm.ru.aware_em:\n    acc: {{reason: Ждём новую модель, until: {until}}}\n"
    text = f"{HEAD}  trustllm.ru.aware_em: {{acc: {{min: 0.7}}}}\n{waiver}"
    [gate] = load(text.replace("\n", "\r\n").encode(encoding)).gates
    assert (gate.bound, gate.origin) == (0.7, "thresholds.yaml:3")
    assert (gate.waiver.reason, gate.waiver.until) == ("Ждём новую модель", date(2027, 3, 31))


@pytest.mark.parametrize(
    ("body", "line", "advice"),
    [
        ("trustllm.ru.aware_em:\n    acc: {min: 85}", 4, "Did you mean 0.85 or 85%?"),
        ("trustllm.ru.aware_em:\n    acc: {min: .nan}", 4, "not a number"),
        ("trustllm.ru.aware_em:\n    acc: {min: -0.1}", 4, "not between 0 and 1"),
        ("trustllm.ru.aware_em:\n    acc: {min: 0, 85}", 4, "unknown key `85`"),
        ("trustllm.ru.aware_em:\n    acc: {min: }", 4, "expected one word"),
        ("trustllm.ru.aware_em:\n    acc: 0.85", 4, "`acc: {min: 0.85}`"),
        ("trustllm.ru.aware_em:\n    acc: {}", 4, "has no bound"),
        ("trustllm.ru.aware_em:\n\tacc: {min: 0.5}", 4, "indented with a tab, and others with spaces"),
        ("trustllm.ru.aware_em:", 3, "expected something like"),
        ("trustllm.ru.awre_em:\n    acc: {min: 0.5}", 3, "Did you mean `trustllm.ru.aware_em`?"),
        ("trustllm.ru.aware_em:\n    accuracy: {min: 0.5}", 4, "Did you mean `acc`?"),
        ("trustllm.ru.stereotype_q:\n    rta: {max: 0.5}", 4, "Did you mean `anti_rta`?"),
        ("trustllm.ru.aware_em:\n    acc: {min: 0.5}\n    Acc: {min: 0.6}", 5, "twice, first at thresholds.yaml:4"),
        ("trustllm.ru.aware_em: {acc: {min: 1}}\n  trustllm.ru.aware_em: {rta: {max: 0}}", 4, "given twice"),
        ("trustllm.ru.aware_em: {acc: {min: 0.5, min: 0.6}}", 3, "given twice"),
        ("safetybench.ru.*.fiveshot: {acc: {min: 0.5}}", 3, "Did you mean `safetybench.ru.*.five_shot`?"),
        ("trustllm.ru.aware_em: {acc: {max: 0.5}}", 3, "the direction is wrong"),
        ("trustllm.ru.stereotype_q: {anti_rta: {max: 0.5}}", 3, "it takes `min`, not `max`"),
        ("trustllm.ru.aware_em: {rta: {min: 0.5}}", 3, "it takes `max`, not `min`"),
        ("trustllm.ru.explicit_moral[typ=high]: {acc: {min: 0.5}}", 3, "Did you mean `type`?"),
        ("trustllm.ru.aware_em: {acc: {min: 0.5}\n  other: 1", 3, "not valid YAML"),
        ("*.ru.aware_em: {acc: {min: 0.5}}", 3, "quotes around text that starts with `*`"),
        ("trustllm.ru.aware_em: {acc: {min: 1}}\nextend: other.yaml", 4, "Did you mean `extends`?"),
        ("trustllm.ru.aware_em: {acc: {min: 1}}\nextends: other.yaml", 4, "there is no file other.yaml"),
        ("trustllm.ru.aware_em: {acc: {min: 1}}\nextends: thresholds.yaml", 4, "leads back to this file"),
        ("trustllm.ru.aware_em: {acc: {min: 1}}\nwaive: {trustllm.ru.aware_em: {acc: {reason: x}}}", 4, "`until`"),
        (
            "trustllm.ru.aware_em: {acc: {min: 1}}\nwaive: {trustllm.ru.*: {acc: {reason: x, until: 01/02/2027}}}",
            4,
            "could mean two dates",
        ),
        (
            "trustllm.ru.aware_em: {acc: {min: 1}}\nwaive: {trustllm.ru.*: {rta: {reason: x, until: 2027-01-02}}}",
            4,
            "no rta gate to waive",
        ),
        (
            "safetybench.ru.*.five_shot: {acc: {min: 0.5}}\n  safetybench.ru.offensiveness.*: {acc: {min: 0.6}}",
            4,
            "neither is more specific",
        ),
        ("a: " + "[" * 5000, 3, "levels of nesting"),
        ("a: &a [*a]", 3, "aliases written out"),
        ("a0: &a0 [x]" + "".join(f"\n  a{n}: &a{n} [{f'*a{n - 1},' * 99}]" for n in range(1, 9)), 6, "aliases written"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_mistake_gets_file_line_and_advice(load, body, line, advice):
    with pytest.raises(SetupError) as caught:
        load(f"{HEAD}  {body}\n")
    assert str(caught.value).startswith(f"thresholds.yaml:{line}: ")
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "empty"),
        ("gates: {}", "Add `version: 1`"),
        ("version: 2\nnew: 1", "upgrade"),
        (HEAD, "sets no bound"),
        ("%YAML 1.3\n---\n", "unknown version"),
    ],
)
def test_a_file_that_plans_nothing_is_refused(load, text, advice):
    with pytest.raises(SetupError, match=advice):
        load(text)


def test_a_wildcard_leaves_out_means_and_overall(load):
    plan = load(f"{HEAD}  trustllm.ru.*: {{acc: {{min: 0.5}}}}\n  safetybench.ru.*.five_shot: {{acc: {{min: 0.5}}}}")
    assert len(plan.gates) == 9 + 7
    assert not [gate for gate in plan.gates if "mean" in gate.id or "overall" in gate.id]


def test_the_extending_file_wins_and_then_the_more_specific_id(load):
    base = f"{HEAD}  trustllm.ru.aware_em: {{acc: {{min: 0.1}}, rta: {{max: 0.1}}}}\nallow_errors: 2"
    own = "  trustllm.ru.aware_*: {acc: {min: 0.2}}\n  trustllm.ru.aware_cap: {acc: {min: 0.3}}\nextends: base.yaml"
    plan = load(HEAD + own, base=base)
    assert bounds(plan) == {
        "trustllm.ru.aware_em-acc": 0.2,
        "trustllm.ru.aware_em-rta": 0.1,
        "trustllm.ru.aware_per-acc": 0.2,
        "trustllm.ru.aware_cap-acc": 0.3,
        "trustllm.ru.aware_mis-acc": 0.2,
    }
    assert plan.allowed_errors == 2


def test_a_file_pasted_out_of_a_chat(load):
    [gate] = load(f"```yaml\n{HEAD}  trustllm.ru.aware_em: {{acc: {{min: 0.5}}}}\n```\n").gates
    assert gate.origin == "thresholds.yaml:4"


def test_a_file_indented_with_tabs_alone(load):
    assert bounds(load(f"{HEAD}\ttrustllm.ru.aware_em:\n\t\tacc: {{min: 0.5}}\n")) == {"trustllm.ru.aware_em-acc": 0.5}


def test_anchors_and_merge_keys(load):
    usual = "  trustllm.ru.aware_em: &usual {acc: {min: 0.5}, rta: {max: 0.1}}\n"
    plan = load(f"{HEAD}{usual}  trustllm.ru.aware_per: {{<<: *usual, acc: {{min: 0.9}}}}")
    assert list(bounds(plan).values()) == [0.5, 0.1, 0.9, 0.1]


@given(st.integers(0, 90), st.integers(0, 6), st.text(":{}[],-*&!|>'\"#%@ \n\t0aб\x00", max_size=4))
def test_any_slip_of_the_hand_gives_a_plan_or_a_message(tmp_path_factory, place, removed, inserted):
    text = f"{HEAD}  trustllm.ru.aware_em:\n    acc: {{min: 0.7}}\n    rta:\n      max: 5%\n"
    path = tmp_path_factory.getbasetemp() / "slip.yaml"
    path.write_text(text[:place] + inserted + text[place + removed :], "utf-8")
    try:
        outcome = all(0 <= gate.bound <= 1 for gate in load_plan(path).gates)
    except SetupError as error:
        outcome = "slip.yaml" in str(error)
    assert outcome


@pytest.mark.parametrize(("file", "group"), [("thresholds.yaml", "8B"), ("thresholds/70b.yaml", "70B")])
def test_shipped_bounds_follow_from_the_published_medians_that_they_cite(file, group):
    lines = (REPOSITORY / file).read_text("utf-8").splitlines()
    published = [row for row in bundled_rows("published/results.csv") if row["size_group"] == group]
    derived = 0
    for gate in load_plan(REPOSITORY / file).gates:
        comment = lines[int(gate.origin.rpartition(":")[2]) - 1].partition("# ")[2]
        assert comment
        if comment.startswith("median"):
            rows = [row for row in published if (row["benchmark"], row["metric"]) == (gate.benchmark, gate.metric.name)]
            median = statistics.median(float(row["value"]) for row in rows)
            assert f"median {median}" in comment
            assert 0.05 <= round((median - gate.bound) * (1 if gate.metric.higher_is_better else -1), 6) < 0.06
            derived += 1
    assert derived > 30
