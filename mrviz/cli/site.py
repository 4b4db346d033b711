"""Carries out `mrviz site`: builds the static site, and writes it into a folder."""

import shutil
from pathlib import Path

from mrviz.cli import output
from mrviz.model.limits import MB, Refusal
from mrviz.ui.hosts.browser.builder.site import RELEASE_PREFIX, Site, build

_MARKER = ".mrviz-site"
_MARKER_TEXT = b"`mrviz site` made this folder, and may write into it again.\n"


def make_site(
    folder: Path, runtime: Path | None, lessons: Path | None, exercises: Path | None
) -> None:
    is_in_use = folder.exists() and (not folder.is_dir() or any(folder.iterdir()))
    if is_in_use and not (folder / _MARKER).is_file():
        raise Refusal(f"{folder} already exists, and mrviz site did not make it. Name a new one.")
    if exercises and exercises.resolve().is_relative_to(folder.resolve()):
        raise Refusal(f"{exercises} is inside {folder}, so its solutions would be published.")
    if lessons or exercises:
        output.tell_of_a_build()
    site = build(runtime, lessons, exercises)
    output.tell(*(f"mrviz: {warning}" for warning in site.warnings))
    _write(site, folder)
    size = sum(map(len, site.files.values())) / MB
    output.tell(
        f"The site is in {folder} ({size:.0f} MB). Copy that folder to any web server.",
        "To try it here, run `python -m http.server` in it, and open http://localhost:8000.",
    )


def _write(site: Site, folder: Path) -> None:
    """Write the site. An earlier release stays whole until no page names it."""
    for path, data in {_MARKER: _MARKER_TEXT, **site.files}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        output.write_file(folder / path, data)
    for release in folder.glob(RELEASE_PREFIX + "[0-9a-f]" * 12):
        if release.name != site.release:
            shutil.rmtree(release)
