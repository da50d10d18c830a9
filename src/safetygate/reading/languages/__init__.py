"""Each language's vocabulary lives here, apart from the rules. The `*_words.py` modules explain its fields."""
