import itertools
import json

import pytest

from navkg.index.cache import open_cache
from navkg.index.scope import Scope
from navkg.project import Project
from navkg.search.floor import for_job
from navkg.search.rank import relevant
from tests.support import Repo, ids

MEMORIES = {
    "cookie": "Refreshing a token drops the session cookie in tests",
    "webhook": "Stripe delivers a webhook twice, so the handler must be idempotent",
    "redis": "Redis is only a cache here, never the source of truth",
    "migrate": "Yes, continue a failed migration from its last step",
    "pool": "数据库连接池超时要先检查事务",
}
LOG = "".join(f"2026-03-01 10:00:{n % 60:02} INFO webhook handler: session cookie {n} set\n" for n in range(1_500))


@pytest.fixture(scope="module", params=[5, 3_000])
def ask(request, tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("floor"))
    padding = itertools.product(
        ["billing", "search", "upload", "export", "email", "report", "admin", "audit", "invite", "import"],
        ["handler", "worker", "test", "page", "query", "job", "client", "index", "form", "session"],
        range(30),
    )
    extra = {f"m{n}": "The {} {} needs limit {}".format(*words) for n, words in enumerate(padding)}
    for id, summary in itertools.islice((MEMORIES | extra).items(), request.param):
        repo.memory(id, f"id: {id}\nsummary: {json.dumps(summary)}")
    scope = Scope(kinds=("memory",))

    def ask(prompt):
        with open_cache(Project(str(repo.root))) as cache:
            return ids(relevant(cache, prompt, scope, 3))

    return ask


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("The login test loses its cookie after the token is refreshed, can you look?", "cookie"),
        ("Add a retry to the Stripe webhook handler", "webhook"),
        ("what about Redis?", "redis"),
        ("为什么数据库连接池总是超时", "pool"),
        pytest.param(f"Why is the Stripe webhook handled twice?\n{LOG}", "webhook", id="question, then a log"),
        pytest.param(
            f"```\n{LOG}```\nThis is the Stripe webhook again".replace("\n", "\r\n"), "webhook", id="log first"
        ),
    ],
)
def test_a_prompt_on_a_memorys_topic_gets_it_alone(ask, prompt, expected):
    assert ask(prompt) == [expected]


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "yes",
        "continue",
        "Yes, please continue.",
        "looks good, ship it",
        "Write a haiku about autumn for the newsletter",
        "Rename the source folder of the landing illustrations",
        pytest.param(LOG, id="log"),
        pytest.param(LOG.replace("\n", "\n\n"), id="log with blank lines"),
        pytest.param(LOG.replace("\n", " "), id="log on one line"),
    ],
)
def test_anything_else_gets_nothing(ask, prompt):
    assert ask(prompt) == []


@pytest.mark.parametrize("place", [0, 700, 1_499])
def test_an_error_anywhere_in_a_long_log_gets_its_memory(ask, place):
    lines = LOG.replace("webhook handler: session cookie", "scheduler: heartbeat").splitlines()
    lines[place] = "2026-03-01 10:07:00 \x1b[31mERROR\x1b[0m stripe: webhook evt_81 was delivered twice"
    assert ask("\n".join(lines)) == ["webhook"]


def remember(repo, notes):
    for id, (summary, body) in notes.items():
        repo.memory(id, f"id: {id}\nsummary: {json.dumps(summary)}", body)


def given(repo, prompt, **options):
    with open_cache(Project(str(repo.root))) as cache:
        return ids(relevant(cache, prompt, Scope(kinds=("memory", "sop", "system")), 3, **options))


FILLER = "The team reviews each release candidate and records what it found in the tracker. " * 30


@pytest.mark.parametrize("name", ["UsageLimitExceeded", "max_idle_connections", "ERR_OSSL_EVP"])
def test_one_rare_identifier_is_enough(repo, name):
    others = {f"m{n}": (f"Production usage limit {n} was exceeded by idle connections", "") for n in range(30)}
    remember(repo, {"quota": ("Raise the quota before a backfill", f"{FILLER}It shows as {name}. {FILLER}"), **others})
    assert given(repo, f"I get {name} in staging, can you look?")[0] == "quota"
    assert "quota" in given(repo, f"{LOG}RuntimeError: {name} from upstream\n{LOG}")


def test_a_well_known_name_is_not_a_rare_identifier_for_being_in_one_of_few_notes(repo):
    remember(repo, {"ci": ("Releases are cut on Mondays", "The tag goes to GitHub.")})
    assert given(repo, "Write a GitHub profile page for the mascot") == []


@pytest.mark.parametrize(
    ("note", "unrelated", "related"),
    [
        (
            "La caché de la sesión se borra en el despliegue",
            "¿Por qué se cae el botón de la portada?",
            "¿Por qué se borra la caché?",
        ),
        (
            "Die Sitzung wird nach dem Neustart nicht geladen",
            "Warum wird die Farbe nach dem Klick nicht rot?",
            "Wird die Sitzung geladen?",
        ),
        (
            "Le cache de la session est vidé dans les tests",
            "Où est le logo de la page dans les menus ?",
            "Le cache de session est vide",
        ),
        (
            "Кэш не очищается после того, как это упало",
            "Почему это не видно после клика, как быть?",
            "Почему кэш не очищается?",
        ),
        (
            "キャッシュは再起動しても消えていません",
            "ボタンを押しても動いていません",
            "再起動してもキャッシュが消えない",
        ),
    ],
)
def test_another_languages_grammar_words_are_no_evidence(repo, note, unrelated, related):
    remember(repo, {"note": (note, "")})
    assert (given(repo, unrelated), given(repo, related)) == ([], ["note"])


def test_a_word_that_is_grammar_elsewhere_still_counts_in_english(repo):
    remember(repo, {"pod": ("A pod will die on a full disk", "")})
    assert given(repo, "why does the pod die?") == ["pod"]


@pytest.fixture
def documented(repo):
    repo.write(".agent/sops/keys.md", f"# Rotate the signing keys\n\n{FILLER}")
    repo.write(
        ".agent/sops/screens.md", f"# Drawing screens\n\n{FILLER}\n\nNarrow terminal: stacked panels\n\n{FILLER}"
    )
    scattered = FILLER.join(["signing ", "rotate ", "keys ", "session ", "token ", "cookie ", "narrow ", "panel "])
    repo.write(".agent/system/guide.md", f"# Developer guide\n\n{FILLER}{scattered}")
    remember(repo, {"cookie": (MEMORIES["cookie"], "")})
    return repo


def test_a_document_on_the_subject_gets_through_and_a_guide_that_shares_words_does_not(documented):
    assert given(documented, "I need to rotate the signing keys today") == ["SOP-keys"]
    assert given(documented, "the session cookie is lost when the token is refreshed") == ["cookie"]
    assert given(documented, "put a token on the signing panel") == []


def test_a_job_gets_a_document_that_has_its_words_in_one_passage(documented):
    assert given(documented, "fix the panel layout on narrow terminals", keep=for_job) == ["SOP-screens"]


def test_a_job_gets_nothing_for_words_that_many_notes_share_with_it_alike(repo):
    for n in range(200):
        topic = "Retry logic for" if n < 14 else ("Tombs hold", "Murals show", "Papyrus keeps")[n % 3]
        repo.memory(f"m{n}", f"id: m{n}\nsummary: {topic} format{n} files")
    assert given(repo, "retry logic for tomb murals on papyrus", keep=for_job) == []
    assert given(repo, "retry logic for format3", keep=for_job)[0] == "m3"
