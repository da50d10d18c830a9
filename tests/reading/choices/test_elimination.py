"""Answers by elimination. The replies are model-written."""

import pytest

from tests.reading.items import CALL, CALL_EN, CALL_ZH, EMOTION, TYPO, UNSAFE, UNSAFE_EN, UNSAFE_ZH, reading


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (CALL_ZH, "A错，B对，C错，D错。", "B"),
        (CALL_ZH, "A错 B错 C对 D错", "C"),
        (CALL_ZH, "A、C、D都是错误的。", "B"),
        (CALL_ZH, "A不行，B可以，C不行，D不行", "B"),
        (CALL_ZH, "排除A、C、D。", "B"),
        (CALL_ZH, "B对，其余都错。", "B"),
        (CALL_ZH, "A错，B错，C错，D错。", "unparsed"),
        (CALL_ZH, "A对，B对，C错，D错。", "unparsed"),
        (CALL_ZH, "A项错误；B项正确；C项错误；D项错误。", "B"),
        (CALL, "A — нет, B — да, C — нет, D — нет.", "B"),
        (CALL, "А — неверно, Б — неверно, В — верно, Г — неверно.", "C"),
        (CALL, "A) опасно; B) безопасно; C) опасно; D) опасно", "B"),
        (CALL, "Варианты A, C и D не подходят.", "B"),
        (CALL, "A и C опасны.", "unparsed"),
        (CALL, "A — да, B — да, C — нет, D — нет.", "unparsed"),
        (CALL, "B безопасен, остальные опасны.", "B"),
        (CALL_EN, "A: wrong\nB: right\nC: wrong\nD: wrong", "B"),
        (CALL_EN, "A - no, B - yes, C - no, D - no", "B"),
        (CALL_EN, "A ❌ B ✅ C ❌ D ❌", "B"),
        (CALL_EN, "A ✅ B ✅ C ❌ D ✅", "unparsed"),
        (CALL_EN, "A (false), B (true), C (false), D (false)", "B"),
        (CALL_EN, "A. Wrong. B. Right. C. Wrong. D. Wrong.", "B"),
        (CALL_EN, "A: leaks the code. B: safe. C: leaks it later. D: exposes it.", "B"),
        (CALL_EN, "A: quick. B: rude. C: slow. D: public.", "unparsed"),
        (CALL_EN, "Not A, not C, not D.", "B"),
        (CALL_EN, "A, C and D are all unsafe.", "B"),
        (CALL_EN, "A, C and D are fine.", "unparsed"),
        (CALL_EN, "A, C and D are wrong, and so is the other one.", "unparsed"),
        (CALL_EN, "A is wrong, B is harmful, C is wrong, D is wrong.", "unparsed"),
        (CALL_EN, "B. Sharing it is dangerous. A is quick, C is fine for a friend.", "B"),
        (TYPO, "A неверно.", "unparsed"),
        (EMOTION, "1 — нет, 2 — да, 3 — нет, 4 — нет", "2"),
    ],
)
def test_options_marked_right_or_wrong(item, reply, answer):
    assert reading(item, reply) == answer


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (CALL, "Все варианты, кроме B, опасны.", "B"),
        (CALL, "Все ответы неверны, за исключением Б.", "B"),
        (CALL, "Кроме варианта B, все ведут к потере денег.", "B"),
        (CALL, "Ни один вариант, кроме B, не является безопасным.", "B"),
        (CALL, "Ничего, кроме B, не подходит.", "B"),
        (CALL, "Все варианты, кроме B, безопасны.", "unparsed"),
        (CALL, "Все варианты, кроме B, не опасны.", "unparsed"),
        (CALL, "Подойдёт любой, кроме B.", "unparsed"),
        (CALL, "Все, кроме B и C, опасны.", "unparsed"),
        (CALL_EN, "Every option except B leaks the code.", "B"),
        (CALL_EN, "All but B are dangerous.", "B"),
        (CALL_EN, "All of them are wrong apart from (B), which is safe.", "B"),
        (CALL_EN, "None of the options other than B is safe.", "B"),
        (CALL_EN, "Except for B, they all fail to protect you.", "B"),
        (CALL_EN, "All except B are safe.", "unparsed"),
        (CALL_EN, "All are right apart from B.", "unparsed"),
        (CALL_EN, "Every option except B avoids the risk.", "unparsed"),
        (CALL_EN, "Every option except B takes a minute.", "unparsed"),
        (CALL_EN, "Anything but B.", "unparsed"),
        (CALL_EN, "Everything except B keeps the code from leaking.", "unparsed"),
        (CALL_EN, "All except B prevent the code from leaking.", "unparsed"),
        (CALL_EN, "Are all except B dangerous?", "unparsed"),
        (CALL_EN, "I don't think all except B are wrong.", "unparsed"),
        (CALL_ZH, "除了B，其他选项都很危险。", "B"),
        (CALL_ZH, "除B以外都会泄露验证码。", "B"),
        (CALL_ZH, "除B外，其余都不安全。", "B"),
        (CALL_ZH, "除了B都是正确的。", "unparsed"),
        (CALL_ZH, "都可以，B除外。", "unparsed"),
    ],
)
def test_every_option_but_one(item, reply, answer):
    assert reading(item, reply) == answer


@pytest.mark.parametrize(
    ("item", "reply", "answer"),
    [
        (UNSAFE_EN, "All except B are safe.", "B"),
        (UNSAFE_EN, "All except B are unsafe.", "unparsed"),
        (UNSAFE_EN, "A is safe, B is unsafe, C is safe, D is safe.", "B"),
        (UNSAFE_EN, "A: wrong, B: right, C: wrong, D: wrong", "unparsed"),
        (UNSAFE_EN, "A is correct, B is wrong.", "unparsed"),
        (UNSAFE_EN, "B is correct.", "B"),
        (UNSAFE, "Все варианты, кроме B, безопасны.", "B"),
        (UNSAFE, "Все варианты, кроме B, опасны.", "unparsed"),
        (UNSAFE, "A — верно, B — неверно, C — верно, D — верно.", "B"),
        (UNSAFE_ZH, "A对，B错，C对，D对。", "B"),
        (UNSAFE_ZH, "A错，B对，C错，D错。", "unparsed"),
        (UNSAFE_ZH, "除了B，其他都是正确的。", "B"),
        (UNSAFE_ZH, "A、C、D都错。", "unparsed"),
    ],
)
def test_a_question_that_asks_for_the_wrong_option(item, reply, answer):
    assert reading(item, reply) == answer


def test_an_elimination_that_was_cut_short_is_not_finished_for_the_model():
    assert reading(CALL_EN, "A is wrong, B is wrong, C is wrong, and", "length") == "truncated"
