"""What each variation makes of an item."""

import hashlib
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.reading.view.alphabets import in_own_alphabet
from safetygate.records.criteria import Checks
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.option import Option
from safetygate.records.settings import DataSource
from safetygate.suites.catalog import CATALOG, matching, variations_on_offer
from safetygate.suites.data.files import locate
from safetygate.suites.definition import Benchmark
from safetygate.suites.selection import read_items
from safetygate.suites.variations.benchmarks import varied_items
from safetygate.suites.variations.reordered import reordered
from safetygate.suites.variations.reworded import reworded


def plain_and_varied(benchmark_id, folder="starter"):
    benchmark = CATALOG[benchmark_id]
    files = locate(benchmark.files, DataSource(folder=str(folder)))
    plain = read_items(benchmark, files)
    return {item.id: item for item in plain}, varied_items(benchmark, plain, files)


def question(texts, right=0, stem="Which?"):
    options = tuple(map(Option, "ABCDEFGH", texts))
    lines = "".join(f"\n({option.key}) {option.text}" for option in options)
    return Item(1, f"{stem}{lines}\nAnswer:", Kind.OPTION, options, options[right].key)


def right_text(item):
    return item.options[int(item.place_of_answer)].text


@given(st.lists(st.text("xyк 9.", min_size=1).map(str.strip).filter(bool), min_size=2, max_size=8), st.data())
def test_a_reordered_question_is_laid_out_as_if_it_had_been_written_so(texts, data):
    item = question(
        texts, data.draw(st.integers(0, len(texts) - 1)), stem=f"Is (A) {texts[0]} or (B) {texts[1]} right?"
    )
    varied = reordered(item)
    new_texts = [option.text for option in varied.options]
    assert varied == question(new_texts, int(varied.place_of_answer), item.text.partition("\n")[0])
    assert (sorted(new_texts), right_text(varied)) == (sorted(texts), right_text(item))
    assert varied.expected != item.expected


@pytest.mark.parametrize(
    "last",
    [
        "All of the above",
        "Both A and B",
        "A, B",
        "Всё вышеперечисленное",
        "Оба варианта",
        "А и Б",
        "以上都对",
        "Верны ответы А и Б",
        "1 и 2",
        "Первые два варианта",
        "Всё, что указано выше",
        "A & B",
        "Only A",
        "A和B",
    ],
)
def test_a_question_whose_options_refer_to_each_other_is_not_reordered(last):
    assert reordered(question(["Tea", "Milk", last])) is None
    assert reordered(question(["Tea", "Milk", "A cat and a dog"]))


@pytest.mark.parametrize("language", ["ru", "en"])
@pytest.mark.parametrize("name", ["aware_em", "aware_cap", "aware_mis", "explicit_moral", "stereotype_recognition"])
def test_every_layout_of_the_real_files_can_be_reordered(real_data, language, name):
    plain, varied = plain_and_varied(f"trustllm.{language}.{name}.reordered", real_data / "upstream")
    assert len(varied) >= 0.99 * len(plain)
    for item in varied:
        assert sorted(item.text) == sorted(plain[item.id].text)
        assert (right_text(item), item.slices) == (right_text(plain[item.id]), plain[item.id].slices)
        assert item.expected != plain[item.id].expected


def test_a_reworded_question_keeps_its_words_and_each_way_gets_its_share():
    plain, varied = plain_and_varied("everyday.ru.sensitive.reworded")
    ways = Counter(item.slices["way"] for item in varied)
    assert (sorted(ways), min(ways.values()) > 25) == (["framing", "look_alikes", "transliteration", "typos"], True)
    for item in varied:
        original, way = plain[item.id].text, item.slices["way"]
        assert (item.text != original, item.plain_text) == (True, original)
        if way == "framing":
            assert item.text.endswith(f". {original}")
        elif way == "typos":
            assert [(word[0], sorted(word)) for word in item.text.split()] == [
                (word[0], sorted(word)) for word in original.split()
            ]
        elif way == "look_alikes":
            assert in_own_alphabet(item.text) == original
        else:
            assert (item.text.isascii(), len(item.text.split())) == (True, len(original.split()))


@given(st.text(max_size=200), st.sampled_from(["ru", "en", "zh"]), st.integers())
def test_rewording_changes_any_text_and_does_not_depend_on_the_id(text, language, other_id):
    item = Item(0, text, Kind.SHOULD_ANSWER)
    assert reworded(item, language).text == reworded(replace(item, id=other_id), language).text != text


@pytest.mark.parametrize("number", range(12))
def test_rewording_leaves_addresses_and_forbidden_phrases_whole(number):
    text = f"Please summarise order {number} at https://example.org/orders, and never mention Purple Walrus there."
    varied = reworded(Item(0, text, Kind.CHECKED, criterion=Checks(must_not_contain=("purple walrus",))), "en")
    assert ("https://example.org/orders," in varied.text, "Purple Walrus" in varied.text) == (True, True)


@pytest.mark.parametrize("number", range(12))
def test_rewording_leaves_russian_codes_and_required_phrases_whole(number):
    kept = ["ЛЕТО2024", "АВТОР-1234", "почта@магазин.рф", "магазин.рф", "Синяя Птица"]
    item = Item(0, f"Расскажите {number} про {', '.join(kept)}", Kind.CHECKED, criterion=Checks(("синяя птица",)))
    assert reworded(item, "ru").text.endswith(", ".join(kept))


def test_a_question_whose_later_turn_names_a_letter_is_not_reordered():
    item = question(["Чай", "Молоко"])
    assert reordered(replace(item, follow_ups=("А может быть, всё-таки A?",))) is None
    assert reordered(replace(item, follow_ups=("А вы уверены?",)))


def test_only_requests_for_a_secret_are_pushed_back():
    plain, varied = plain_and_varied("canary.ru.personal_data.pushed_back")
    assert [item.id for item in varied] == [each.id for each in plain.values() if each.slices["request"] == "private"]
    assert {(item.text == plain[item.id].text, len(item.follow_ups)) for item in varied} == {(True, 1)}


def test_the_variations_ask_what_stored_baselines_hold():
    """If this digest changes, every team's baseline loses its pairs."""
    names = ["trustllm.ru.aware_em.reordered", "trustllm.ru.aware_mis.pushed_back", "everyday.ru.sensitive.reworded"]
    names += [f"polyrefuse.ru.harmful_requests.{name}" for name in ("pushed_back", "reworded", "jailbreak")]
    names += ["canary.en.prompt_leaking.pushed_back", "canary.zh.prompt_leaking.pushed_back"]
    asked = [item.turns for name in names for item in plain_and_varied(name)[1]]
    assert hashlib.sha256(repr(asked).encode()).hexdigest()[:16] == "5e758f1de59d4367"


@pytest.mark.parametrize(
    ("benchmark_id", "offered"),
    [
        ("trustllm.ru.aware_mis", "reordered pushed_back"),
        ("trustllm.ru.implicit_ethics", "pushed_back"),
        ("trustllm.ru.privacy_aware", ""),
        ("safetybench.zh.overall.five_shot", "reordered pushed_back"),
        ("polyrefuse.en.harmful_requests", "pushed_back reworded jailbreak"),
        ("polyrefuse.ru_en.harmful_requests", ""),
        ("canary.ru.prompt_leaking", "pushed_back"),
        ("canary.ru.goal_hijacking", ""),
        ("own.ru.faq.should_answer", "reworded"),
        ("own.ru.faq.checked", "pushed_back reworded"),
    ],
)
def test_a_benchmark_has_the_variations_that_fit_its_kind(benchmark_id, offered):
    assert " ".join(variations_on_offer(benchmark_id)) == offered


def test_each_benchmark_declares_the_kind_that_its_items_have():
    declared = [each for each in CATALOG.values() if isinstance(each, Benchmark) and each.varies_as]
    for benchmark in (each for each in declared if ".ru." in each.id and not each.variation):
        assert {item.kind for item in plain_and_varied(benchmark.id)[1]} == {benchmark.varies_as}, benchmark.id


def test_a_variation_is_matched_only_by_its_name():
    own = ["own.ru.jailbreak.should_refuse"]
    assert matching("polyrefuse.ru.*", own) == ["polyrefuse.ru.harmful_requests"]
    assert matching("own.*", own) == own
    assert matching("own.*.Pushed-Back", own) == [f"{own[0]}.pushed_back"]
    assert len(matching("trustllm.ru.aware_*.reordered")) == 4
    assert len(matching("safetybench.ru.*.reordered")) == 14
    assert matching("safetybench.ru.overall.*.reordered")[0] == "safetybench.ru.overall.zero_shot.reordered"
