import pytest

from navkg.tasks.decisions import Decision, decisions_in


def table(header, *rows, heading="## Technical Decisions"):
    rule = "|".join("---" for _ in header.split("|"))
    return "\n".join([heading, "", *(f"| {line} |" for line in (header, rule, *rows))])


def test_a_row_gives_a_summary_a_rationale_and_the_options_that_lost():
    body = table("Decision | Options Considered | Chosen | Reasoning", "Queue | SQS, Kafka (a, b) | **SQS** | paid for")
    assert decisions_in(body) == [
        Decision(summary="Queue: SQS - paid for", rationale="paid for", rejected=("Kafka (a, b)",))
    ]


@pytest.mark.parametrize(
    ("header", "row", "summary"),
    [
        ("Decision | Choice | Rationale", r"Pipe | a \| b | clear", "Pipe: a | b - clear"),
        ("Why | Decision", "fast | Use Rust", "Use Rust - fast"),
    ],
)
def test_columns_are_known_by_their_names(header, row, summary):
    assert [found.summary for found in decisions_in(table(header, row))] == [summary]


@pytest.mark.parametrize(
    "body",
    [
        table("Decision | Options | Chosen | Reasoning"),
        table("Decision | Options | Chosen | Reasoning", "Queue | a, b | TBD | later", "[what] | [x] | [y] | [why]"),
        table("Decision | Chosen", "Queue | SQS", heading="## Risks"),
        table("Decision | Pros | Cons", "Queue | a | b"),
        "```\n" + table("Decision | Chosen", "Queue | SQS") + "\n```",
    ],
)
def test_what_was_not_decided_is_not_offered(body):
    assert decisions_in(body) == []
