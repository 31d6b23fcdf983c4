from navkg.codegraph import extract


def test_a_file_that_its_reader_fails_on_costs_that_file_only(repo, monkeypatch):
    def read_facts(path, source, read=extract.read_facts):
        return [][0] if path == "odd.py" else read(path, source)

    monkeypatch.delenv("NAVKG_DEBUG")
    monkeypatch.setattr(extract, "read_facts", read_facts)
    repo.write("cart.py", "def total():\n    return 1\n")
    repo.write("odd.py", "from cart import total\n")
    answer = repo.kb.code.impact(["cart.py::total"])
    assert [(each.language, each.reason) for each in answer.unread] == [("Python", "not understood")]
