"""What broken checkpoints write, made up at random."""

import string

RUSSIAN = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя"
HAN = [chr(code) for code in range(0x4E00, 0x9FA6)]
EVERYDAY_HAN = [each for each in HAN if b"\xb0\xa1" <= each.encode("gb2312", "replace") <= b"\xd7\xf9"]
TOKENS = (
    "ing tion Type _id window get para über ção ств ного при ение Москв ать 的 我们 发展 数据 系统 です して ング "
    "니다 에서 하는 الم في ات של ים การ ที่ και των है के ); ={ 20"
)


def words(alphabet, gaps=(" ",), longest=10, case=str):
    def write(random, length):
        text = ""
        while len(text) <= length:
            text += case("".join(random.choices(alphabet, k=random.randint(1, longest)))) + random.choice(gaps)
        return text.strip()

    return write


def pieces(choices):
    return words(choices, ("",), 1)


PUNCTUATED = (" ", " ", " ", ", ", ". ", "! ", "\n")
NOISES = {
    "Cyrillic words": words(RUSSIAN),
    "short Cyrillic words": words(RUSSIAN, longest=4),
    "Cyrillic sentences": words(RUSSIAN, PUNCTUATED, case=str.title),
    "unspaced Cyrillic": pieces(RUSSIAN),
    "Latin words": words(string.ascii_lowercase),
    "Latin sentences": words(string.ascii_letters, PUNCTUATED),
    "unspaced Latin": pieces(string.ascii_lowercase),
    "letters and digits": words(string.ascii_letters + string.digits),
    "both alphabets": words(RUSSIAN + string.ascii_lowercase),
    "any Han": pieces(HAN),
    "Han sentences": words(HAN, ("，", "。"), 12),
    "everyday Han": pieces(EVERYDAY_HAN),
    "tokens": words(TOKENS.split(), ("", " "), 1),
    "any of the first plane": pieces([chr(code) for code in range(0x20, 0xD800)]),
    "any alphabet": words([chr(code) for code in range(0x20, 0x2000)]),
    "any code point": pieces([chr(code) for code in range(0x20, 0x110000, 97)]),
    "undecoded bytes": pieces(["\ufffd", "\ufffd", "\ufffd\ufffd", "о", "пр", "the", " "]),
    "digits": pieces(string.digits),
    "numbers": words(string.digits, (" ", ", ", "\n"), 4),
}
