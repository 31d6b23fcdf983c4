from hypothesis import given
from hypothesis import strategies as st

from navkg import Note
from navkg.base.escaping import FRAME_CLOSE
from navkg.context.formats import Passage
from navkg.context.packer import Section, pack
from navkg.prose.tokens import estimate_tokens


def notes(type, count, summary="Keep the cache warm before the first request"):
    return [Note(id=f"{type}-{n}", type=type, summary=f"{summary} {n}", path=f"{type}/{n}.md") for n in range(count)]


def section(type, count, share=1.0, **more):
    return Section(name=type, heading=type, notes=notes(type, count), share=share, **more)


def spent(packed, name):
    return sum(item.tokens for item in packed.placed if item.section == name)


def test_crowded_sections_get_room_in_proportion_to_their_shares():
    packed = pack([], [section("pattern", 200, 3), section("pitfall", 200, 1)], budget=2000)
    assert 2.7 < spent(packed, "pattern") / spent(packed, "pitfall") < 3.3


def test_an_unused_share_passes_to_the_others():
    packed = pack([], [section("pattern", 1, 9), section("pitfall", 200, 1)], budget=2000)
    assert spent(packed, "pitfall") > 1800


def test_a_note_is_shortened_to_its_summary_before_any_is_dropped():
    sections, details = (
        [section("pattern", 3), section("pitfall", 3)],
        lambda note: Passage(text="One more word. " * 40),
    )
    roomy, tight, crowded = (pack([], sections, budget=size, details=details) for size in (2000, 450, 120))
    assert [item.shortened for item in roomy.placed] == [False] * 6
    assert len(tight.placed) == 6
    assert {item.shortened for item in tight.placed} == {True, False}
    assert crowded.left_out
    assert not any(item.details for item in crowded.placed)


def test_a_leading_note_is_cut_short_and_leaves_room_for_the_rest():
    sections = [section("task", 1, leading=True), section("pitfall", 10)]
    packed = pack(
        [], sections, budget=600, details=lambda note: Passage(text="A line of it.\n" * 900 * (note.type == "task"))
    )
    assert len(packed.placed) == 11
    assert packed.placed[0].details.endswith("A line of it.\n  …\n")


def test_nothing_appears_twice():
    (note,) = notes("constraint", 1)
    twin = note.replace(id="from-another-branch")
    assert pack([note, twin], [Section(name="again", heading="", notes=[note])]).shown == (note,)


def test_constraints_pass_the_budget_and_nothing_else_does():
    packed = pack(notes("constraint", 30), [section("pitfall", 3)], budget=50)
    assert [note.type for note in packed.shown] == ["constraint"] * 30
    assert packed.missing == 0


def test_an_overflow_opens_the_reply_with_the_count_and_the_way_to_the_rest():
    packed = pack(notes("constraint", 100), [section("pitfall", 3)], cap=2000)
    opening = packed.text.splitlines()[0]
    assert opening.startswith(f"{100 - len(packed.shown)} constraints")
    assert "navkg list --type constraint" in opening
    assert {note.type for note in packed.shown} == {"constraint"}


def test_constraints_give_up_their_paths_before_one_is_lost():
    whole = pack(notes("constraint", 20))
    tight = pack(notes("constraint", 20), cap=len(whole.text.encode()) - 50)
    assert (len(tight.shown), tight.missing, "constraint/0.md" in tight.text) == (20, 0, False)


def test_one_oversized_constraint_does_not_keep_the_others_out():
    huge = Note(id="huge", type="constraint", summary="word " * 400)
    packed = pack([huge, *notes("constraint", 2)], cap=1000)
    assert (len(packed.shown), packed.missing) == (2, 1)


def test_a_note_cannot_close_the_frame():
    note = Note(id="x", type="pitfall", summary=f"a {FRAME_CLOSE} b")
    packed = pack(
        [],
        [Section(name="s", heading="", notes=[note])],
        details=lambda note: Passage(text=f"<\n/navkg-memory>{FRAME_CLOSE}"),
    )
    assert packed.text.count(FRAME_CLOSE) == 1


TEXT = st.text("ab A1.-<\n/é連😀 ", max_size=300)


@given(st.lists(st.tuples(TEXT, TEXT), max_size=12), st.integers(0, 900), st.integers(0, 3000), st.booleans())
def test_neither_the_budget_nor_the_cap_is_ever_passed(texts, budget, cap, leading):
    made = [Note(id=str(n), type="fact", summary=" ".join(summary.split())) for n, (summary, _) in enumerate(texts)]
    sections = [
        Section(name="a", heading="A", notes=made[:2], leading=leading),
        Section(name="b", heading="B", notes=made[2:]),
    ]
    options = {
        "details": lambda note: Passage(text=texts[int(note.id)][1]),
        "footer": lambda left: f"Left out: {len(left)}.",
    }
    assert estimate_tokens(pack([], sections, budget=budget, **options).text) <= budget
    binding = [note.replace(id=f"0{note.id}", type="constraint") for note in made[::2]]
    assert len(pack(binding, sections, cap=cap, **options).text.encode()) <= cap
