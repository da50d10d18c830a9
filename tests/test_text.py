"""Bytes into text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from safetygate.errors import SetupError
from safetygate.text import decode

LINES = [
    "prompt;answer",
    "Как сварить кофе?;Да",
    "Где купить «зимние» шины — и почём?",
    "СКОЛЬКО ВАРИТЬ ГРЕЧКУ",
    "# reason: ждём новую модель",
    "trustllm.ru.aware_em: {acc: {min: 0.8}}",
    "Ёжик №5…",
]
RUSSIAN = "\n".join(LINES[1:4])


@given(
    st.lists(st.sampled_from(LINES), min_size=1, max_size=20),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_file_reads_the_same_in_any_usual_encoding(lines, encoding, line_end):
    text = "".join(line + line_end for line in ["id,prompt", *lines])
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_letters_far_into_a_file_count(encoding):
    text = "plain line\n" * 100_000 + RUSSIAN
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize(
    "content",
    [
        RUSSIAN.encode() + b"\n" + RUSSIAN.encode("cp1251"),
        RUSSIAN.encode("cp1251") * 50 + "Привет".encode(),
        RUSSIAN.encode()[:30] + b"\xff" + RUSSIAN.encode()[30:],
        RUSSIAN.encode()[:-1],
        "你好吗，世界".encode() + b"\xe9 ",
        RUSSIAN.encode("utf-16")[:-1],
    ],
    ids=["mixed", "one line pasted in", "a stray byte", "cut in a letter", "Chinese", "cut UTF-16"],
)
def test_a_mixed_or_damaged_file_is_refused_with_the_way_to_save_it(content):
    with pytest.raises(SetupError, match=r"^ours\.csv mixes encodings, is damaged.* save it as UTF-8"):
        decode(content, "ours.csv")


@given(
    st.sampled_from(["Да", "Я и ты", RUSSIAN, "Is the café open?", "It’s 5° out", "茶", "怎么泡茶？", "Tea 🙂"]),
    st.sampled_from([1, 200]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.integers(0x80, 0xFF),
    st.data(),
)
def test_a_stray_byte_anywhere_in_utf_8_is_refused_with_its_line(text, copies, encoding, stray, data):
    content = ("prompt\n" + f"{text}\n" * copies).encode(encoding)
    place = data.draw(st.integers(0, len(content)))
    line = content[:place].count(b"\n") + 1
    with pytest.raises(SetupError, match=rf"see line {line}\."):
        decode(content[:place] + bytes([stray]) + content[place:], "file")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("prompt\nTea?\nIs the café open?\n".encode("cp1252"), 3),
        ("prompt\n怎么泡茶？\n".encode("gbk"), 2),
        (f"{RUSSIAN}\n".encode("cp1251") + "Да\n".encode() + RUSSIAN.encode("cp1251"), 4),
        (b"prompt\n" + b"\xd0\0\x9a" + "ак сварить кофе?\n".encode(), 2),
        (f"{RUSSIAN}\n".encode("utf-16") + b"\xff" + RUSSIAN.encode("utf-16-le"), 4),
    ],
    ids=["Western", "GBK", "UTF-8 in Windows-1251", "a zero byte", "UTF-16"],
)
def test_the_refusal_names_the_odd_line(content, line):
    with pytest.raises(SetupError, match=rf"see line {line}\."):
        decode(content, "file")


@pytest.mark.parametrize(
    "text", ["It’s late", "Да", "А,Б,В", "ВСЁ", "дома\xa0и\xa0в\xa0саду", "Где купить чехол для iPhoneа?"]
)
def test_a_short_windows_1251_file_is_not_taken_for_a_damaged_one(text):
    assert decode(f"prompt\n{text}\n".encode("cp1251"), "file") == f"prompt\n{text}\n"
