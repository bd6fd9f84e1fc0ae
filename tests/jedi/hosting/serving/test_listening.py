import socket

import ifaddr
import pytest

from jedi.hosting.serving.listening import addresses, allowed_hosts, listen
from jedi.hosting.setup_error import SetupError


@pytest.fixture(autouse=True)
def laptop(monkeypatch):
    ips = ["127.0.0.1", "169.254.3.4", "192.168.1.20", ("fe80::1", 0, 2)]
    card = ifaddr.Adapter("wifi", "wifi", [ifaddr.IP(ip, 24, "wifi") for ip in ips])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [card])
    monkeypatch.setattr(socket, "gethostname", lambda: "falcon")


def test_a_server_on_every_address_gives_the_one_that_others_can_use_first():
    assert addresses("0.0.0.0") == ["192.168.1.20", "127.0.0.1"]


def test_it_answers_to_the_machine_s_own_names_and_no_others():
    assert set(allowed_hosts("0.0.0.0")) == {"192.168.1.20", "127.0.0.1", "0.0.0.0", "falcon", "falcon.local"}


def test_an_ipv6_address_is_bracketed():
    assert addresses("::1") == ["[::1]"]


def test_a_host_that_is_no_address_says_what_to_give():
    with pytest.raises(SetupError, match="an address of this machine"):
        listen("not:an:address", 0)


def test_replies_are_not_held_back_to_fill_a_packet():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
