import pytest

from navkg.inbox.redact import redacted

KEY = "ghp_" + "k3Jd9sLq0Zx7Vb2Nm4Rt6Yw8Pc1Fg5Hh0Aa2"


@pytest.mark.parametrize(
    "text",
    [
        f"export GH={KEY} && gh pr list",
        "DB_PASSWORD=hunter2 make migrate",
        "psql --password 'hunter2 two' -h db",
        "deploy --api-key hunter2",
        "curl -H 'Authorization: Bearer hunter2' https://example.com",
        "curl -u admin:hunter2 https://example.com",
        "mysql -u root -phunter2 shop",
        "never log in as root, the password is hunter22",
        "-----BEGIN RSA PRIVATE KEY-----\nhunter2\n",
    ],
)
def test_a_credential_is_taken_out(text):
    assert "hunter2" not in redacted(text) and KEY not in redacted(text)


@pytest.mark.parametrize(
    "text", ["The password is required", "token expired", "docker login --password-stdin -u ci", "sort -u keys.txt"]
)
def test_talk_of_one_stays(text):
    assert redacted(text) == text


def test_only_the_line_with_a_secret_goes():
    assert redacted(f"Rotate keys weekly\nit is {KEY}\nThanks") == "Rotate keys weekly\n[withheld]\nThanks"
