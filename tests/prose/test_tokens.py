# ruff: noqa: RUF001
import pytest
from hypothesis import given
from hypothesis import strategies as st

from navkg.prose.tokens import estimate_tokens

# Each count is cl100k_base's.
COUNTED = [
    ("The scheduler retries a failed job three times, and then moves it to a queue that a person has to empty.", 23),
    ("def total(rows):\n    return sum(row.price * row.count for row in rows if not row.is_refund)\n", 23),
    ("连接池在高峰时段会耗尽，所以每个请求结束后都必须归还连接，并且不要在事务中调用外部服务。", 46),
    ("テストを実行する前に、必ずデータベースを初期化して、古いセッションを削除してください。", 40),
    ("배포하기 전에 반드시 데이터베이스 백업을 확인하고 오래된 세션을 삭제해야 합니다.", 37),
]


@pytest.mark.parametrize(("text", "real"), COUNTED)
def test_the_estimate_is_near_a_real_count(text, real):
    assert estimate_tokens(text) == pytest.approx(real, rel=0.25)


@given(st.lists(st.text("aeb Z09._\n\té連", max_size=40).map(lambda text: text + "\n"), max_size=6))
def test_lines_cost_no_more_together_than_apart(lines):
    assert 0 <= estimate_tokens("".join(lines)) <= sum(map(estimate_tokens, lines))
