import pytest
import segno

from jedi.hosting.serving.greeting import greet

HALVES = {" ": (1, 1), "▀": (0, 1), "▄": (1, 0), "█": (0, 0)}  # 1 for dark, above and below


def test_an_address_that_others_can_use_is_shown_as_a_qr_code(capsys):
    greet(["http://192.168.1.20:8000", "http://127.0.0.1:8000"], [])
    address, drawing, _ = capsys.readouterr().out.split("\n\n")
    assert address == "Jedi Tracker is at http://192.168.1.20:8000/ (also http://127.0.0.1:8000)"
    drawn = [row for line in drawing.splitlines() for row in zip(*map(HALVES.get, line[2:]), strict=True)]
    assert drawn[:-1] == list(segno.make_qr("http://192.168.1.20:8000/").matrix_iter())


@pytest.mark.parametrize("url", ["http://127.0.0.1:8000", "http://localhost:8000", "http://[::1]:8000"])
def test_one_that_no_phone_could_reach_comes_with_the_way_to_let_them_in(url, capsys):
    greet([url], [])
    address, advice, _ = capsys.readouterr().out.split("\n\n")
    assert address == f"Jedi Tracker is at {url}/"
    assert "--host 0.0.0.0" in advice
