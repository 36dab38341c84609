"""Where a finished picture goes when it does not go to a window."""

import json
import os
import sys
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from PIL import Image

# The site's build names a folder here, one for each script, and reads the files back.
SITE_FOLDER = "MLALGOS_EXHIBITS"


def site_folder() -> Path | None:
    return Path(os.environ[SITE_FOLDER]) if SITE_FOLDER in os.environ else None


def in_notebook() -> bool:
    return any(word in plt.get_backend() for word in ("inline", "ipympl", "widget"))


def say(line: str) -> None:
    """Print a line. Output that goes to a file on Windows has no Greek, so that gets escapes."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding))


def png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def record(folder: Path, entry: dict[str, Any]) -> None:
    """Add one line to the list of what this script has made."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "index.jsonl").open("a", encoding="utf-8") as index:
        print(json.dumps(entry), file=index)


def deliver(entry: dict[str, Any], files: dict[str, bytes]) -> None:
    """Hand pictures to the site, or to the notebook (the last one only), or save them."""
    if folder := site_folder():
        _write(folder, files)
        record(folder, entry)
    elif in_notebook():
        ipython = import_module("IPython.display")
        ipython.display(ipython.Image([*files.values()][-1], alt=entry["alt"], width=720))
    else:
        script = Path(getattr(sys.modules["__main__"], "__file__", "")).stem
        folder = Path("figures", script).resolve()
        _write(folder, files)
        say(f"No display: saved {' and '.join(files)} in {folder}")


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
