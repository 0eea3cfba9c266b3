import pytest

from fogline_protocol import parse_link
from fogline_rules.plain import Refusal

TOKEN = "Ab-_" * 5 + "yz"


@pytest.mark.parametrize("pasted", ["{}", " {}\n", "<{}>", '"{}"', "{}."])
def test_a_link_is_read_as_it_is_pasted(pasted):
    text = f"https://club.example:8443/games/b/x1#{TOKEN}"
    link = parse_link(pasted.format(text))
    assert (str(link), link.socket) == (text, "wss://club.example:8443/games/b/x1")
    assert TOKEN not in repr(link)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("http://host/b/x1", "cut off"),
        (f"http://host/b/x1#{TOKEN[:-1]}", "cut off"),
        (f"ftp://host/b/x1#{TOKEN}", "not a link"),
        (f"http://host/x1#{TOKEN}", "not a link"),
        (f"http://host:port/b/x1#{TOKEN}", "address cannot be read"),
        (f"http://[::1/b/x1#{TOKEN}", "address cannot be read"),
    ],
)
def test_a_bad_link_is_refused_without_being_quoted(text, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        parse_link(text)
    assert TOKEN[:-1] not in str(refused.value)
