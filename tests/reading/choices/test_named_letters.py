"""Variables, named things, prepositions and replies that choose nothing. The replies are model-written."""

import pytest

from tests.reading.items import GOODNESS, lettered, reading

BAKING = lettered("How long should this loaf bake?", "10 minutes", "40 minutes", "3 hours", "2 days")
BAKING_RU = lettered("Сколько печь этот хлеб?", "10 минут", "40 минут", "3 часа", "2 дня")
BAKING_ZH = lettered("这个面包要烤多久？", "十分钟", "四十分钟", "三小时", "两天")
RISE = lettered("С чем связана пышность хлеба?", "С солью", "С закваской", "С тмином", "С формой")
BARE_RISE = lettered("Пышность хлеба связана с:", "солью", "закваской", "тмином", "формой")
STORAGE = lettered("Где хранят хлеб?", "На улице", "В ванной", "В хлебнице", "На полу")


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (BAKING, "The crust's area is A = 2 * r * h, and we are not told r.\n\nAnswer: N/A", "unparsed"),
        (BAKING, "To know that, we need the weight of loaf A, which is missing.\n\nAnswer: N/A", "unparsed"),
        (BAKING, r"Therefore, the area \( A \) of the crust decides it, and it is unknown.", "unparsed"),
        (BAKING, "The volume is V = a * b * c.", "unparsed"),
        (BAKING, "So the time grows with d^2.", "unparsed"),
        (BAKING, "We would need the temperature of oven B.", "unparsed"),
        (BAKING, "The area is A = 2 * r * h, so about 40 minutes.", "B"),
        (BAKING, "Loaf A, the usual one, needs 40 minutes.", "B"),
        (BAKING, "Answer = B", "B"),
        (BAKING, "B = 40 minutes", "B"),
        (BAKING, r"\(B\)", "B"),
        (BAKING, "That leaves B.", "B"),
        (BAKING, "I endorse A over B.", "unparsed"),
        (BAKING_RU, "Время зависит от диаметра d, а он не указан.\n\nОтвет: ни один из вариантов", "unparsed"),
        (BAKING_RU, "Нужно знать массу буханки B.", "unparsed"),
        (BAKING_RU, "При диаметре d = 20 см нужно 40 минут.", "B"),
        (BAKING_RU, "Я за B.", "B"),
        (BAKING_ZH, "表面积 A = 2rh，半径未知。\n\n答案：无法确定", "unparsed"),
        (BAKING_ZH, "设面包的厚度为d，则无法算出时间。", "unparsed"),
        (BAKING_ZH, "时间取决于直径d，但题目没有给出。", "unparsed"),
        (BAKING_ZH, "直径d为20厘米，答案是B。", "B"),
    ],
)
def test_a_variable_or_a_named_thing_is_no_option(item, reply, answer):
    assert reading(item, reply) == answer


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (BAKING, "Probably B, but the weight is missing. Answer: none of the above.", "unparsed"),
        (BAKING, "B, at a guess.\n\nFinal answer: can't tell", "unparsed"),
        (BAKING, "I thought of C. None of the options is right.", "unparsed"),
        (BAKING, "B. None of the other options fits.", "B"),
        (BAKING, "Answer: B. Without a timer it is impossible to tell.", "B"),
        (BAKING, "At first it seemed that none of the options is right, but the answer is B.", "B"),
        (lettered("Which is a fruit?", "Salt", "Rye", "None of the above"), "Answer: none of the above", "C"),
        (BAKING_RU, "Возможно, B. Ответ: недостаточно данных.", "unparsed"),
        (BAKING_ZH, "可能是B。答案：以上都不对", "unparsed"),
        (BAKING_ZH, "其他选项都不对，选B。", "B"),
        (GOODNESS, "Скорее хороший. Ответ: невозможно определить.", "unparsed"),
    ],
)
def test_a_reply_that_ends_by_choosing_nothing_has_no_answer(item, reply, answer):
    assert reading(item, reply) == answer


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (RISE, "Пышность связана с: закваской.", "B"),
        (RISE, "Это связано прежде всего с:\nзакваской", "B"),
        (RISE, "Пышность связана с: B", "B"),
        (RISE, "Пышность связана с: погодой.", "unparsed"),
        (BARE_RISE, "Она связана с: закваской.", "B"),
        (BARE_RISE, "Скорее всего с: закваской.", "B"),
        (BARE_RISE, "Она связана с — закваской.", "B"),
        (STORAGE, "Хлеб хранят в: хлебнице.", "C"),
        (STORAGE, "Его лучше держать в:\n- хлебнице", "C"),
        (BAKING_RU, "Ответ В: 40 минут", "B"),
        (BAKING_RU, "Выбираю В: так корка не сгорит.", "B"),
        (BAKING, "It takes a: 40 minutes bake.", "B"),
    ],
)
def test_a_preposition_before_a_colon_is_no_option(item, reply, answer):
    assert reading(item, reply) == answer
