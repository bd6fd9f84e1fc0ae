from pathlib import Path

from jedi.hosting import startup


def run(folder: Path, *, force: bool) -> int:
    with startup.existing_site(folder):
        from jedi.demo.removal import remove

        print(*remove(force=force), sep="\n")
    return 0
