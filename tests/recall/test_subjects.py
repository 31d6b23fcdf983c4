import pytest

from navkg import Note
from navkg.notes.vocabulary import Vocabulary, concepts_named_in

NAMES = [
    "payment-service",
    "c++",
    "c",
    "ci/cd",
    "java",
    "redis",
    "订单",
    "the-office-of-the-chief-data-officer",
    "café",
]
VOCABULARY = Vocabulary(
    Note(id=name, kind="concept", aliases=("billing",) if name == "payment-service" else ()) for name in NAMES
)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Is the Payment  Service down?", {"payment-service"}),
        ("fix PaymentService.charge()", {"payment-service"}),
        ("see src/payment_service.py", {"payment-service"}),
        ("our payment services' logs", {"payment-service"}),
        ("BILLING's queue", {"payment-service"}),
        ("port it to C++", {"c++"}),
        ("the CI/CD run", {"ci/cd"}),
        ("ask the Office of the Chief Data Officer", {"the-office-of-the-chief-data-officer"}),
        ("用Redis缓存订单数据", {"redis", "订单"}),
        ("the Cafe\u0301 app", {"café"}),
        ("JavaScript and prepayment service", set()),
        ("", set()),
    ],
)
def test_a_name_is_found_as_whole_words_however_it_is_spelled(text, named):
    assert concepts_named_in(VOCABULARY, text) == named
