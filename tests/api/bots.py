"""A program that calls the API with a token."""

from django.test import Client

from campaigns.api.models import Token


class Bot:
    def __init__(self, user, **limits):
        self.token, self.secret = Token.objects.issue(by=user, name="Bot", **limits)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, path, **query):
        return self.client.get(f"/api/v1{path}", query)

    def post(self, path, key=None, **body):
        headers = {} if key is None else {"Idempotency-Key": key}
        return self.client.post(f"/api/v1{path}", body, content_type="application/json", headers=headers)

    def read(self, path, **query):
        return answer(self.get(path, **query))

    def do(self, path, **body):
        return answer(self.post(path, **body))


def answer(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def reasons(response):
    return " ".join(answer(response, 409)["reasons"])


def faulty_fields(response):
    return [fault["loc"][-1] for fault in answer(response, 422)["detail"]]
