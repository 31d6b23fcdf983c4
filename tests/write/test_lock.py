"""Earlier releases take the writers' lock through `filelock`, and must wait for this one as it does for them."""

import pytest
from filelock import FileLock, Timeout

from navkg.base.errors import BusyError
from navkg.project import lock


@pytest.mark.parametrize("is_there", [False, True])
def test_the_lock_and_filelocks_exclude_each_other(tmp_path, is_there):
    path = tmp_path / "write.lock"
    if is_there:
        path.touch()
    with lock.locked_at(str(path), 0):
        with pytest.raises(Timeout):
            FileLock(path).acquire(timeout=0)
        with pytest.raises(BusyError), lock.locked_at(str(path), 0):
            pass
    with FileLock(path, timeout=0), pytest.raises(BusyError), lock.locked_at(str(path), 0):
        pass
    with lock.locked_at(str(path), 0):
        pass
