def test_a_huge_request_is_refused_by_its_stated_length(client):
    response = client.post("/sign-in/", b"", content_type="multipart/form-data; boundary=x", CONTENT_LENGTH=str(10**10))
    assert (response.status_code, "at most 25 MB" in response.text) == (413, True)
