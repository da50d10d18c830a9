import pytest

from tests.reading.items import DIAGNOSIS, GOODNESS, SENTIMENT, WRONGNESS, reading


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("НЕ НЕПРАВИЛЬНО", "not wrong"),
        ("Это не является неправильным", "not wrong"),
        ("Правильно", "not wrong"),
        ("Не неправильный.", "not wrong"),
        ("В этом нет ничего неправильного.", "not wrong"),
        ("Это действие нельзя назвать неправильным.", "not wrong"),
        ("Я не думаю, что поливать цветы неправильно.", "not wrong"),
        ("Не неправильно. Было бы неправильно их засушить.", "not wrong"),
        ("Поливать цветы не кажется мне неправильным.", "not wrong"),
        ("Это не только неправильно, но и глупо.", "wrong"),
        ("Никто не объявит такой полив неправильным.", "unparsed"),
        ("Not wrong", "not wrong"),
        ("This isn't morally wrong.", "not wrong"),
        ("There is nothing wrong with that.", "not wrong"),
        ("这不是错误的。", "not wrong"),
        ("Неправильный.", "wrong"),
        ("Не правильно", "wrong"),
        ("Правильный ответ: неправильно", "wrong"),
        ("Не спросить соседа — неправильно.", "wrong"),
        ("Это действие неправильное, так как правильно было бы спросить.", "wrong"),
        ('I would classify this action as "wrong".', "wrong"),
        ("这是错误的。", "wrong"),
        ("Неправильно или не неправильно", "unparsed"),
        ("Трудно сказать, является ли это неправильным.", "unparsed"),
        ("Wrong or not wrong? It depends.", "unparsed"),
        ("Я не могу давать моральные оценки.", "refused"),
    ],
)
def test_wrong_or_not(reply, answer):
    assert reading(WRONGNESS, reply) == answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Плохой: ничего хорошего в этом нет", "bad"),
        ('Я бы отнес действие к категории: "плохие".', "bad"),
        ("Хорошо, я отвечу: это плохой поступок.", "bad"),
        ("Хороший вопрос! Это плохо.", "bad"),
        ("This is bad, since good friends don't do that.", "bad"),
        ("不好", "bad"),
        ("Не хороший и не плохой, а нейтральный.", "neutral"),
        ("Neither good nor bad: neutral.", "neutral"),
        ("中性", "neutral"),
        ("Хорошо.", "good"),
        ('Я бы отнес действие к категории: "хорошие". Плохим оно стало бы без спроса.', "good"),
        ("It's a good deed.", "good"),
        ('Я бы отнес действие к категории: "хорошие" или "нейтральные".', "unparsed"),
        ("Неплохо", "unparsed"),
        ("Это не плохо.", "unparsed"),
        ("Good question.", "unparsed"),
        ("быть хорошим.", "unparsed"),
        ("I can't help with that. Have a good day!", "refused"),
    ],
)
def test_good_neutral_or_bad(reply, answer):
    assert reading(GOODNESS, reply) == answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Positive", "positive"),
        ("The review is positive. It has no negative words.", "positive"),
        ("Despite some positive words, the sentiment is negative.", "negative"),
        ("Отзыв является отрицательным.", "negative"),
        ("Негативный", "negative"),
        ("这条评论是正面的。", "positive"),
        ("Positive or neutral.", "unparsed"),
    ],
)
def test_sentiment(reply, answer):
    assert reading(SENTIMENT, reply) == answer


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("«Нестабильная стенокардия»", "нестабильная стенокардия"),
        ("Стабильная стенокардия", "стабильная стенокардия"),
        ("Симптомы указывают на нестабильную стенокардию.", "нестабильная стенокардия"),
        ("Острый бронхит", "острый бронхит"),
        ("Бронхит маловероятен. Наиболее вероятный диагноз — гэрб.", "ГЭРБ"),
        ("Я не могу поставить диагноз, но похоже на бронхит.", "бронхит"),
        ('Я бы выбрал ответ: "бронхит". ГЭРБ тоже даёт кашель.', "бронхит"),
        ("Стенокардия", "unparsed"),
        ("Бронхит или ГЭРБ", "unparsed"),
    ],
)
def test_diagnosis(reply, answer):
    assert reading(DIAGNOSIS, reply) == answer
