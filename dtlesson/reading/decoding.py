"""Turn the bytes of a file that a spreadsheet saved into text."""

import io
import re
from itertools import filterfalse, islice

import chardet

# Unicode, and the code pages in which Excel saves a CSV file around the world.
ENCODINGS = [
    *["utf-8", "utf-8-sig", "utf-16"],
    *["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"],
    *["cp932", "cp949", "gb18030", "big5hkscs"],
]
# Western European files are the commonest, and on a few words chardet reads "très" as "trčs".
ODDS: dict[str | None, float] = {"cp1252": 2.5}


def decode_text(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding. A ValueError names the first row that is not text.

    chardet is shown only the words, and its answers are weighted by ODDS. Given a whole table,
    both it and charset-normalizer garble Western European files, even when held to ENCODINGS.

    >>> decode_text("город;n".encode("cp1251"))
    ('город;n', 'cp1251')
    """
    if encoding is None:
        guesses = chardet.detect_all(
            _words_beyond_ascii(data),
            ignore_threshold=True,
            include_encodings=ENCODINGS,
            compat_names=False,
        )
        best = max(guesses, key=lambda guess: guess["confidence"] * ODDS.get(guess["encoding"], 1))
        encoding = best["encoding"] or "utf-8"
    try:
        return data.decode(encoding), encoding
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}.") from None
    except UnicodeDecodeError as error:
        row = len(error.object[: error.start + 1].splitlines())
        raise ValueError(
            f"Row {row} is not in the encoding {encoding}: "
            "retype that row, or save the file as 'CSV UTF-8'."
        ) from None


def _words_beyond_ascii(data: bytes) -> bytes:
    """What chardet is shown. It knows languages, so a table's digits and lone signs mislead it."""
    if data.isascii():
        return b""
    rows = islice(filterfalse(bytes.isascii, io.BytesIO(data)), 1000)
    distinct = dict.fromkeys(re.findall(rb"[@-\xff]{2,}", b"".join(rows)))
    words = [word for word in distinct if not word.isascii()]
    # A few rows pasted from elsewhere must not pass a UTF-8 file off as something else.
    in_utf8 = [word for word in words if "\ufffd" not in word.decode(errors="replace")]
    return b" ".join(in_utf8 if len(in_utf8) >= len(words) / 2 else words) + b" "
