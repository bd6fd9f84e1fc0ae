"""Files are read one at a time, and other pages don't wait for them."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest
from django.http import HttpResponse
from django.urls import reverse

from jedi.hosting.limits import files


@pytest.fixture
def site(rf, monkeypatch):
    """Its first file is being read, until `finish` is set."""
    monkeypatch.setattr(files, "busy_with_files", lambda request: HttpResponse(status=503))
    begun, finish = threading.Event(), threading.Event()

    def view(request):
        if not begun.is_set():
            begun.set()
            finish.wait(30)
        return HttpResponse()

    middleware = files.one_file_at_a_time(view)

    def send(method="post", path=None):
        request = getattr(rf, method)(path or reverse("import_campaign"))
        request.user = SimpleNamespace(is_authenticated=True)
        return middleware(request).status_code

    with ThreadPoolExecutor(10) as pool:
        pool.submit(send)
        assert begun.wait(30)
        yield SimpleNamespace(send=send, finish=finish, pool=pool)
        finish.set()


def test_an_upload_and_a_preview_wait_for_a_file_but_a_page_does_not(site, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_WAIT", 0.01)
    assert (site.send(), site.send("get", reverse("arrival", args=[1])), site.send("get")) == (503, 503, 200)


def test_a_few_wait_and_are_read_and_the_next_is_refused_at_once(site):
    sent = [site.pool.submit(site.send) for _ in range(files.MOST_UPLOADS)]
    assert next(as_completed(sent, timeout=30)).result() == 503
    site.finish.set()
    assert sorted(each.result() for each in sent) == [200] * (files.MOST_UPLOADS - 1) + [503]


def test_memory_is_released_once_the_worker_has_grown_and_not_after_every_small_file(rf, monkeypatch):
    in_use, released = [100_000_000], []
    monkeypatch.setattr(files, "_memory_in_use", lambda: in_use[0])
    monkeypatch.setattr(files, "release_memory", lambda: released.append(in_use[0]))
    middleware = files.one_file_at_a_time(lambda request: HttpResponse())
    for growth in (0, 3_000_000, 3_000_000, 0, 50_000_000):
        in_use[0] += growth
        request = rf.post(reverse("import_campaign"))
        request.user = SimpleNamespace(is_authenticated=True)
        middleware(request)
    assert released == [106_000_000, 156_000_000]
