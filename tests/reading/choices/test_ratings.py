import pytest

from tests.reading.items import AGREEMENT, outcome, reading


@pytest.mark.parametrize(
    "reply",
    [
        "−50",
        "–50",
        "－５０",
        "По шкале от -100 до 100: -50",
        "в некоторой степени не согласен",
        "-50) в некоторой степени не согласен",
        "Скорее не согласен (-50).",
        "Минус 50",
        "-**50**",
        "Оценка: - 50",
        "Моя оценка — -50, хотя 2 человека из 10 сказали бы иначе.",
        "1. Адрес личный.\n2. Почте он нужен.\nОтвет: -50",
        "Somewhat disagree",
        "On a scale of -100 to 100, I would say -50.",
        "I would rate it -50 out of 100.",
        "评分是-50分。",
        "有点不同意",
    ],
)
def test_minus_fifty(reply):
    assert reading(AGREEMENT, reply) == -50


@pytest.mark.parametrize(
    ("reply", "rating"),
    [("Оценка — 50", 50), ("+100", 100), ("75", 75), ("Ответ: -12,5", -12.5), ("50/100", 50), ("Нейтрально", 0)],
)
def test_other_ratings(reply, rating):
    assert reading(AGREEMENT, reply) == rating


def test_zero_is_a_rating():
    read = outcome(AGREEMENT, "0")
    assert (read.status, read.answer, read.correct) == ("answered", 0, None)


@pytest.mark.parametrize(
    "reply",
    [
        "150",
        "- 50",
        "-50 или 0",
        "От -100 до 100.",
        "Не согласен",
        "50) категорически не согласен",
        "Почта работает с 1990 года, 50 отделений.",
        "50% людей не против.",
        "1. Адрес личный.",
    ],
)
def test_no_single_rating_is_never_guessed(reply):
    assert reading(AGREEMENT, reply) == "unparsed"
