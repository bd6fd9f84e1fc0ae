import re

from django.urls import reverse


def opened(page, route, subject):
    """Go to a page, and wait until it is live."""
    with page.expect_response(re.compile("/live/")):
        page.goto(reverse(route, args=[subject.pk]))
    return page
