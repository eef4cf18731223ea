"""Is everything that the lessons need installed where this kernel can find it?"""

import sys
from importlib import metadata
from pathlib import Path

from jupyter_core.paths import jupyter_path
from packaging.requirements import Requirement

BROWSER_PARTS = {
    "anywidget": "anywidget",
    "jupyterlab_widgets": "@jupyter-widgets/jupyterlab-manager",
}


def check_setup() -> None:
    """Print that all is well, or what is missing and the command that mends it."""
    needs = [Requirement(line) for line in metadata.requires("linedu") or []]
    missing = [str(need) for need in needs if not need.marker and not _is_met(need)]
    for package, extension in BROWSER_PARTS.items():
        if not any(Path(folder, extension).is_dir() for folder in jupyter_path("labextensions")):
            missing.append(package)
    if not missing:
        print("Ready: everything that the lessons need is installed.")
        return
    print(f"Missing or too old: {', '.join(missing)}. Run this in a terminal:\n")
    print(f'    "{sys.executable}" -m pip install --upgrade', *(f'"{name}"' for name in missing))
    print("\nThen start JupyterLab again.")


def _is_met(need: Requirement) -> bool:
    try:
        return need.specifier.contains(metadata.version(need.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
