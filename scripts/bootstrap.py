"""Keep a virtual environment in step with a lock, then become its Python. Uses only the standard library."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from importlib.util import find_spec
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SYSTEM_PYTHON = Path("/usr/bin/python{}.{}".format(*sys.version_info))


def main(lock_name: str, *arguments: str) -> None:
    home = environment_folder()
    python = home / "bin/python"
    try:
        home.mkdir(parents=True, exist_ok=True)
        with (home / ".bootstrap-lock").open("w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            sync(home, CHECKOUT / f"requirements/{lock_name}.txt")
    except OSError as error:
        sys.exit(f"Can't set up {home} ({error.strerror}). Set JEDI_VENV to a folder that you can write to.")
    except KeyboardInterrupt:
        sys.exit(130)
    # The project itself isn't installed: it runs from the checkout, with no build step.
    os.environ["PYTHONPATH"] = str(CHECKOUT)
    os.execv(python, [str(python), *arguments])


def environment_folder() -> Path:
    if chosen := os.environ.get("JEDI_VENV"):
        return Path(chosen).absolute()
    usual = CHECKOUT / ".venv"
    nearest = usual if usual.exists() else CHECKOUT
    if nearest.stat().st_uid == os.geteuid() and os.access(nearest, os.W_OK):
        return usual
    # Someone else's checkout: their environment may rest on a Python that only they can run.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "jedi-tracker" / f"venv-{digest(bytes(CHECKOUT))}"


def sync(home: Path, lock: Path) -> None:
    python = home / "bin/python"
    if not python.exists():  # new, or its Python has been removed
        for leftover in home.glob("bin/python*"):
            leftover.unlink()
        create(home)
    stamp = home / f".installed-{lock.stem}"
    # Both locks count, as they share the environment; so does the Python, which an upgrade may swap behind its link.
    wanted = digest(b"".join(map(Path.read_bytes, sorted(lock.parent.glob("*.txt")))) + bytes(python.resolve()))
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {lock.relative_to(CHECKOUT)} into {home}", file=sys.stderr)
    for other in home.glob(".installed-*"):
        if other.read_text() != wanted:
            other.unlink()
    if not install(python, lock):
        sys.exit("Couldn't install the packages; the reason is above. Check the network, and run this again.")
    stamp.write_text(wanted)


def create(home: Path) -> None:
    """A Python that was compiled plainly, as pyenv does it, is far slower than the system's of the same version."""
    is_plain = "--enable-optimizations" not in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    by_the_system = (SYSTEM_PYTHON, "-m", "venv", "--without-pip", home)
    if not (is_plain and os.access(SYSTEM_PYTHON, os.X_OK) and succeeds(*by_the_system, quietly=True)):
        venv.create(home, symlinks=True)


def install(python: Path, lock: Path) -> bool:
    options = ["--quiet", "--require-hashes", "--requirement", str(lock)]
    # uv is far quicker, but it doesn't read pip's configuration, which may be the only way to an index.
    if shutil.which("uv") and succeeds("uv", "pip", "install", "--compile-bytecode", "--python", python, *options):
        return True
    with tempfile.TemporaryDirectory() as scratch:
        return succeeds(*find_pip(python, Path(scratch)), "install", "--disable-pip-version-check", *options)


def find_pip(python: Path, scratch: Path) -> list[str | Path]:
    if succeeds(python, "-m", "pip", "--version", quietly=True) or succeeds(python, "-m", "ensurepip", quietly=True):
        return [python, "-m", "pip"]
    # Debian and Ubuntu leave ensurepip out of python3. Borrow their pip, which takes no root.
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", python]
    if shutil.which("apt-get") and succeeds("apt-get", "download", "python3-pip-whl", quietly=True, cwd=scratch):
        succeeds("dpkg-deb", "--extract", *scratch.glob("*.deb"), scratch)
        for wheel in scratch.rglob("pip-*.whl"):
            return [python, wheel / "pip"]
    sys.exit("This Python has no pip. Install it (sudo apt update && sudo apt install python3-venv), and try again.")


def succeeds(*command: str | Path, quietly: bool = False, cwd: Path | None = None) -> bool:
    return subprocess.run(command, capture_output=quietly, cwd=cwd).returncode == 0


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


if __name__ == "__main__":
    main(*sys.argv[1:])
