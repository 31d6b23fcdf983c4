"""How many tokens a text costs, estimated: a tokenizer takes longer to load than a hook has in all.

Each UTF-8 byte is replaced by its class, and short runs of classes are counted. Their costs are a least-squares fit
to cl100k_base on prose, code and eight languages. Other tokenizers differ most outside English.
"""

_CLASSES = (
    ("c", range(97, 123)), ("v", b"aeiouy"), ("A", range(65, 91)), ("0", range(48, 58)), (" ", b" \t\r"), ("n", b"\n"),
    ("~", range(0x80, 0xC0)),  # the rest of a character whose first byte has the class
    ("L", range(0xC0, 0xCE)),  # Latin with accents
    ("G", range(0xCE, 0xE0)),  # Greek, Hebrew and Arabic
    ("C", range(0xD0, 0xD4)),  # Cyrillic
    ("I", (0xE0, 0xE1)),  # Indic, Thai and Vietnamese
    ("S", (0xE2, 0xEE, 0xEF)),  # symbols, and full-width punctuation
    ("K", (0xE3,)),  # kana
    ("H", range(0xE4, 0xEA)),  # Han
    ("O", range(0xEA, 0xEE)),  # Hangul
    ("E", range(0xF0, 0x100)),  # emoji
)  # fmt: skip
_CLASS_OF = {byte: ord(name) for name, members in _CLASSES for byte in members}
_TO_CLASSES = bytes(_CLASS_OF.get(byte, ord(".")) for byte in range(256))
_TO_LETTERS = bytes.maketrans(b"cv", b"aa")
# In hundredths of a token. Five consonants in a row are a random id, not a word.
_UNPRONOUNCEABLE = 266
_COSTS = {
    b"a": 7, b" a": 69, b" A": 120, b".a": 89, b".A": 130, b"aA": 58, b"AA": 3, b"0": 129, b"00": -134, b"0a": 148,
    b".": 33, b"....": -107, b". ": 56, b"  ": 119, b"    ": -225, b"n": 105, b"n n": -159,
    b"L": 211, b"G": 105, b"C": 45, b"I": 66, b"S": 25, b"K": 102, b"H": 110, b"O": 116, b"E": 354,
}  # fmt: skip


def estimate_tokens(text: str) -> int:
    """Never more for whole lines joined than for the same lines apart, which lets the packer add them up."""
    classes = (b" " + text.encode(errors="replace").replace(b"\n", b"\n ")).translate(_TO_CLASSES)
    letters = classes.translate(_TO_LETTERS)
    cost = _UNPRONOUNCEABLE * classes.count(b"ccccc") + sum(each * letters.count(run) for run, each in _COSTS.items())
    return -(-cost // 100)
