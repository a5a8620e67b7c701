"""From a file to a table: unpack it, tell its format, and hand it to that format's reader."""

import gzip
import io
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path, PurePath

import charset_normalizer
import polars as pl

from core.errors import InputError
from core.tables import limits
from core.tables.delimited import read_delimited
from core.tables.layout import Layout, ReadOptions, Table
from core.tables.nested import read_json
from core.tables.parquet import read_parquet
from core.tables.separators import is_table
from core.tables.totals import without_totals
from core.tables.workbooks import read_workbook

_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_NOT_TABLES = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"%PDF-",): "a PDF document",
    (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"): "a web page or XML",
    (b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "an archive to unpack first",
}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NO_OVERRIDES = ReadOptions()


def read_table(path: str | Path, options: ReadOptions = _NO_OVERRIDES, name: str = "") -> Table:
    """Read a table in any supported format. `name` stands in for the name of a stored file."""
    path = Path(path)
    name = name or path.name
    try:
        limits.check_bytes(path.stat().st_size)
        table = _read(path.read_bytes(), PurePath(name.lower()), options)
        _check(table.frame)
    except OSError as error:
        raise InputError(f"{name}: The file cannot be read: {error.strerror}.") from None
    except UnicodeEncodeError:
        raise InputError(f"{name}: The text holds half of a Unicode character.") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return table


def _read(data: bytes, name: PurePath, options: ReadOptions) -> Table:
    try:
        data, name = _unpack(data, name)
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile):
        raise InputError("The packed file is damaged, cut off or has a password.") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return without_totals(read_workbook(data, options))
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data)
    for signatures, kind in _NOT_TABLES.items():
        if data.startswith(signatures):
            raise InputError(f"The file is {kind}, not a table.")
    text, encoding = _decode(data, options.encoding)
    del data
    table = _read_text(text, replace(options, format=options.format or _format(text, name)))
    return replace(table, layout=replace(table.layout, encoding=encoding))


def _unpack(data: bytes, name: PurePath) -> tuple[bytes, PurePath]:
    if data.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(data)) as packed:
            # Seeking unpacks without keeping anything, so the size is known in constant memory.
            limits.check_unpacked_bytes(packed.seek(limits.UNPACKED_BYTES + 1))
        data, name = gzip.decompress(data), PurePath(name.name.removesuffix(".gz"))
    if data.startswith(b"PK\x03\x04"):
        archive = _open_zip(data)
        files = [n for n in archive.namelist() if not re.search(r"^__MACOSX/|/$|\.DS_Store", n)]
        if len(files) == 1:
            data, name = archive.read(files[0]), PurePath(files[0].lower())
            if data.startswith(b"PK\x03\x04"):
                _open_zip(data)
        elif not {"[Content_Types].xml", "mimetype"} & set(files):
            raise InputError(f"The archive holds {len(files)} files. Give each table by itself.")
    return data, name


def _open_zip(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))
    return archive


def _decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding is None:
        matches = charset_normalizer.from_bytes(
            data, cp_isolation=_ENCODINGS, threshold=0.5, preemptive_behaviour=False
        )
        # Its own ranking goes by how natural the text looks, and so garbles some valid UTF-8.
        best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if best is None:
            raise InputError(
                "The file is not text in UTF-8, UTF-16 or Windows-1252. If it is text, name its "
                "encoding."
            )
        text, encoding = str(best), best.encoding.replace("_", "-")
    else:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"Line {line} is not valid {encoding}.") from None
        except (LookupError, ValueError):
            raise InputError(f"“{encoding}” is not the name of an encoding.") from None
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def _format(text: str, name: PurePath) -> str:
    declared = _SUFFIXES.get(name.suffix)
    if declared in (None, "csv") and re.match(r'\s*(\[\s*)?\{\s*"', text):
        return "json"
    return declared or ("csv" if text[:4].lower() == "sep=" or is_table(text) else "text")


def _read_text(text: str, options: ReadOptions) -> Table:
    if not re.search(r"[^\s,;|]", text):
        raise InputError("The file is empty.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"Line {line} holds binary data. If the file is text, name its encoding.")
    if options.format in ("json", "jsonl"):
        return read_json(text, options)
    if options.format == "csv" or options.separator:
        return without_totals(read_delimited(text, options))
    whole, filled = pl.Series("text", [text]).str, r"[^\n]*\S[^\n]*"
    limits.check_shape(whole.count_matches(filled).item(), 1)
    return Table(whole.extract_all(filled)[0].rename("text").to_frame(), Layout("text"))


def _check(frame: pl.DataFrame) -> None:
    if not frame.width:
        raise InputError("The file holds no columns.")
    limits.check_shape(*frame.shape)
    for cells in frame:
        suspects = cells.filter(cells.str.len_bytes() > limits.CELL_LENGTH)
        if (suspects.str.len_chars() > limits.CELL_LENGTH).any():
            raise limits.long_cell(cells.name)
