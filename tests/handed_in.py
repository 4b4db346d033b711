"""Makes the folders and zips that students and platforms hand over."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from mrviz.jobs import catalog

MAPPER, REDUCER = (
    (catalog.HOME / "sample_data" / "streaming" / name).read_text()
    for name in ("mapper.py", "reducer.py")
)


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(made := io.BytesIO(), "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return made.getvalue()
