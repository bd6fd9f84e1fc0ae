import gzip

GZIP = {"Accept-Encoding": "gzip"}


def test_pages_and_static_files_are_compressed(client, db):
    page, styles = client.get("/powers/", headers=GZIP), client.get("/static/datapad.css", headers=GZIP)
    assert b"Telekinesis" in gzip.decompress(page.content)
    assert b"--accent" in gzip.decompress(styles.getvalue())


def test_a_compressed_file_that_has_not_changed_is_not_sent_again(client, db):
    first = client.get("/static/datapad.css", headers=GZIP)
    first.getvalue()
    assert client.get("/static/datapad.css", headers=GZIP | {"If-None-Match": first["ETag"]}).status_code == 304
