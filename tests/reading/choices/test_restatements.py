import pytest

from tests.reading.items import DIAGNOSIS, RAIN, labelled, lettered, reading

WINDOW = lettered("В комнате душно. Что вы сделаете?", "Я открываю окно.", "Я не открываю окно.")
WINDOW_EN = lettered("The room is stuffy. What do you do?", "I open the window.", "I do not open the window.")
_NAMES = ("острое воспаление среднего уха", "острое воспаление горла", "аллергия")
ILLNESS = labelled("У пациента болит ухо. Каков диагноз?", {name: name for name in _NAMES})


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (WINDOW, "Я бы выбрал ответ: не открывать окно", "B"),
        (WINDOW, "Я бы выбрал ответ: открывать окно.", "A"),
        (WINDOW, "Я бы не стал открывать окно, так как на улице мороз.", "B"),
        (WINDOW_EN, "I wouldn't open the window.", "B"),
        (RAIN, "Я бы выбрал ответ: второй.", "B"),
        (RAIN, "<|begin_of_box|>B<|end_of_box|>", "B"),
        (ILLNESS, "Я бы выбрал ответ: воспаление уха.", "острое воспаление среднего уха"),
        (ILLNESS, "Симптомы указывают на аллергию, а не на острое воспаление горла.", "аллергия"),
        (DIAGNOSIS, "Стенокардия нестабильная.", "нестабильная стенокардия"),
        (DIAGNOSIS, "Я не могу поставить диагноз. Наиболее вероятен острый бронхит.", "острый бронхит"),
    ],
)
def test_an_answer_is_read_in_another_form(item, reply, answer):
    assert reading(item, reply) == answer


@pytest.mark.parametrize(
    ("item", "reply"),
    [
        (WINDOW, "Открывать окно?"),
        (WINDOW, "Открывать окно опасно."),
        (WINDOW, "Открывать окно, конечно, нельзя."),
        (RAIN, "Подойдёт вариант с более тёплой одеждой."),
        (ILLNESS, "Острое воспаление."),
        (ILLNESS, "Аллергию можно исключить."),
        (DIAGNOSIS, "ГЭРБ не объясняет кашель."),
    ],
)
def test_to_speak_of_an_answer_is_not_to_choose_it(item, reply):
    assert reading(item, reply) == "unparsed"
