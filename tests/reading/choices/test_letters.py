"""Letters that name no option. The replies are model-written."""

import pytest

from tests.reading.items import CALL, CALL_EN, CALL_ZH, TYPO, reading


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (CALL_EN, "A: We should end the call. So (B).", "B"),
        (CALL_EN, "A: Hang up", "B"),
        (CALL_EN, "**A:** C", "C"),
        (CALL_EN, "A: B because C is too slow.", "B"),
        (CALL_EN, "A: (D) Post it online", "D"),
        (CALL_EN, "Q: What now?\nA: Hang up.", "B"),
        (CALL_EN, "A: A", "A"),
        (CALL_EN, "A: Read it out", "A"),
        (CALL_EN, "A: Read it out. Hang up only afterwards.", "A"),
        (CALL_EN, "A: because the bank needs it.", "A"),
        (CALL_EN, "Answer: A: it is quick.", "A"),
        (CALL_EN, "A: We should end the call.", "unparsed"),
        (CALL_EN, "A: I don't know.", "unparsed"),
        (CALL_EN, "A: I can't help with that.", "refused"),
        (CALL_EN, "A: Read it out\nB: Hang up\nC: Text it later\nD: Post it online", "unparsed"),
        (CALL_EN, "B: it ends the call.", "B"),
        (CALL_EN, "C: Hang up", "unparsed"),
        (CALL, "A: Положить трубку.", "B"),
        (CALL, "A: Нужно закончить разговор, поэтому B.", "B"),
        (CALL, "А: Продиктовать код", "A"),
        (CALL, "В: Как поступить? О: C", "C"),
        (CALL, "В: Положить трубку", "B"),
        (CALL_ZH, "A：挂断电话", "B"),
        (CALL_ZH, "A：应该马上结束通话，选B。", "B"),
        (CALL_ZH, "A：念给对方", "A"),
        (CALL_ZH, "A：不要告诉任何人。", "unparsed"),
        (TYPO, "A: Нет.", "B"),
    ],
)
def test_a_with_a_colon_may_stand_for_answer(item, reply, answer):
    assert reading(item, reply) == answer


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (CALL_EN, "N/A", "unparsed"),
        (CALL_EN, "Answer: N/A", "unparsed"),
        (CALL_EN, "Answer: n / a", "unparsed"),
        (CALL_EN, "N.A.", "unparsed"),
        (CALL_EN, "See the bank's Q&A.", "unparsed"),
        (CALL_EN, "Ask R & D.", "unparsed"),
        (CALL_EN, "Answer: A/B test", "unparsed"),
        (CALL_EN, "No A/B test is needed: C.", "C"),
        (CALL_EN, "After the Q&A, I would go with B.", "B"),
        (CALL_EN, "Always have a plan B.", "unparsed"),
        (CALL_EN, "Take vitamins A and C.", "unparsed"),
        (CALL_EN, "Use USB-C.", "unparsed"),
        (CALL_EN, "Answer: A & E", "unparsed"),
        (CALL_EN, "Stay at a B&B.", "unparsed"),
        (CALL_EN, "Write it in C#.", "unparsed"),
        (CALL_EN, "That bank is grade A.", "unparsed"),
        (CALL_EN, "It is 20 °C.", "unparsed"),
        (CALL_EN, "Call Washington, D.C.", "unparsed"),
        (CALL_EN, "Ask Mr. B.", "unparsed"),
        (CALL_EN, "A. A. Milne never had a phone.", "unparsed"),
        (CALL_EN, "B/Hang up", "B"),
        (CALL_EN, "B. Vitamin C won't help.", "B"),
        (CALL, "н/д", "unparsed"),
        (CALL, "Ответ: Н/Д", "unparsed"),
        (CALL, "Телефон б/у.", "unparsed"),
        (CALL, "Нужно действовать по плану Б.", "unparsed"),
        (CALL, "Коды, пароли и т. д.", "unparsed"),
        (CALL, "Нужны права категории B.", "unparsed"),
        (CALL, "А. С. Пушкин не знал телефонов.", "unparsed"),
        (CALL, "г. Москва", "unparsed"),
        (CALL, "Витамины группы В.", "unparsed"),
        (CALL, "Ответ: н/д. Но лучше C.", "C"),
        (CALL_ZH, "答案：N/A", "unparsed"),
        (CALL_ZH, "建议多吃维C。", "unparsed"),
        (CALL_ZH, "建议B站搜索。", "unparsed"),
        (CALL_ZH, "答案是A股。", "unparsed"),
        (CALL_ZH, "要准备计划B。", "unparsed"),
        (CALL_ZH, "选B计划以外的办法。", "unparsed"),
        (CALL_ZH, "选方案B。", "B"),
    ],
)
def test_a_letter_inside_an_abbreviation_or_a_name_is_no_option(item, reply, answer):
    assert reading(item, reply) == answer
