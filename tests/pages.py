"""Reading a page as a browser would."""

from collections import defaultdict

from lxml import html


def form_with(name, response):
    """What the form that has this field would send, left as it is: a list of values for each name."""
    form = html.fromstring(response.text).xpath(f"//form[@method='post'][.//*[@name='{name}']]")[0]
    sent = defaultdict(list)
    for key, value in form.form_values():
        sent[key].append(value.removeprefix("\n").replace("\n", "\r\n"))
    return {key: values for key, values in sent.items() if key != "once"}
