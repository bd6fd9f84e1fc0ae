"""Words that a file marks as secret. Readers keep them apart, since the whole table reads most of a sheet."""

import re

# These name a secret wherever they stand.
GM_LABELS = (
    "gm note, gm notes, gm's note, gm’s note, gm's notes, gm’s notes, gm only, gm only notes, gm eyes only, gm info, "
    "gm secret, gm secrets, dm note, dm notes, dm's notes, dm’s notes, dm only, game master note, game master notes, "
    "game master's notes, game master’s notes, game master only, private note, private notes, secret note, secret notes"
)
# These are ordinary words too: "She has one secret: she sings."
PLAIN_LABELS = "secret, secrets"

_GM, _PLAIN = (labels.replace(", ", "|").replace(" ", "[ _-]?") for labels in (GM_LABELS, PLAIN_LABELS))
_LABEL = re.compile(
    rf"(?<!\w)(?:{_GM}|(?<![^\W\d] )(?:{_PLAIN}))(?: \([^()]{{1,200}}\))?[*_]{{0,3}} ?[:=]"
    rf"|^[#* ]*+(?:{_GM}|{_PLAIN})[* ]*+(?=\n)",  # a heading
    re.I | re.M,
)
_BRACKET = re.compile(r"[()]")


def without_secrets(text: str, secrets: list[str]) -> str:
    """Moves them to `secrets`. One runs from its label to the end of the text, or of the brackets that it opens."""
    kept, position = [], 0
    while label := _LABEL.search(text, position):
        before = text[position : label.start()]
        end = _closing_bracket(text, label.end()) if before.endswith("(") else len(text)
        kept.append(before.removesuffix("(").rstrip())
        secrets.append(text[label.start() : end].strip())
        position = end + 1
    return "".join([*kept, text[position:]])


def all_without_secrets(texts: list[str], secrets: list[str]) -> list[str]:
    return [kept for text in texts if (kept := without_secrets(text, secrets))]


def _closing_bracket(text: str, start: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(text, start):
        if not (depth := depth + (1 if bracket[0] == "(" else -1)):
            return bracket.start()
    return len(text)


# Release 0.1.0 stored secrets in the open. These two serve its databases and its exports.

_HALF_A_LABEL = r"\b((?:gm|dm|game master)(?:['’]s)?|private|secret)"


def without_ship_secrets(notes: list[str], secrets: list[str]) -> list[str]:
    """The card's notes, and then its weapons'. Where a secret ended is lost, so all that follows its label moves."""
    # That release cut "GM notes:" after its first word, which may even have gone to a weapon.
    mended = [re.sub(rf"(?i){_HALF_A_LABEL}\n(notes?:)", r"\1 \2", text) for text in notes]
    if half := re.search(rf"(?im){_HALF_A_LABEL}$", "\n".join(mended)):
        mended[0] = re.sub(r"(?im)^(?=notes?:)", f"{half[1]} ", mended[0], count=1)
    kept = [without_secrets(re.sub(r" (?=Secrets?:)", "\n", text), secrets) for text in mended]
    return [new if len(new) < len(old) else old for old, new in zip(notes, kept, strict=True)]


def without_quoted_secrets(remarks: list[str], secrets: list[str]) -> list[str]:
    kept = []
    for remark in remarks:
        if (start := without_secrets(words := remark.removesuffix("”"), secrets)) == words:
            kept.append(remark)
        elif not start.endswith("“"):
            kept.append(f"{start}…”")
    return kept
