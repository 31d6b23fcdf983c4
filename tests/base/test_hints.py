import pickle
import typing

import pytest

from navkg.base import hints


class Ours(hints.NamedTuple):
    """A doubt."""

    reason: str
    lost: tuple[hints.Any, ...] = ()

    @property
    def is_loss(self):
        return bool(self.lost)


class Theirs(typing.NamedTuple):
    reason: str
    lost: tuple[typing.Any, ...] = ()


def test_a_named_tuple_behaves_as_that_of_typing():
    assert (Ours._fields, Ours._field_defaults) == (Theirs._fields, Theirs._field_defaults)
    assert Ours("gone") == Theirs("gone") and repr(Ours("gone")) == "Ours(reason='gone', lost=())"
    changed = pickle.loads(pickle.dumps(Ours("gone")._replace(lost=(1,))))
    assert type(changed) is Ours and changed.is_loss
    with pytest.raises(AttributeError):
        changed.other = 1
