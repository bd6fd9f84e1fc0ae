class Refusal(Exception):
    """A model method's "no": each reason names a rule and the way out, in words fit to show.

    `field` is the form field that it concerns, where there is one.
    """

    def __init__(self, *reasons: str, field: str | None = None) -> None:
        super().__init__(" ".join(reasons))
        self.reasons = reasons
        self.field = field


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise Refusal("Give a reason: it is kept with the record.", field="reason")
