"""The text of a PDF. This runs only in the child process, since a few kilobytes can cost minutes and gigabytes."""

import io
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import pypdf
from pypdf.errors import FileNotDecryptedError, LimitReachedError
from pypdf.generic import DictionaryObject, NameObject

from core.attachments import causes
from core.attachments.plain import tidy
from core.errors import Refusal
from core.text import listed

_MOST_FAILURES = 3  # a map on one page need not cost the rest, but a file of such pages is refused quickly
_MOST_NAMED = 8
_STREAM = 20_000_000  # bytes, unpacked
_LIMITS = pypdf.Configuration(
    array_based_stream_maximum_output_length=_STREAM,
    ascii85_maximum_output_length=_STREAM,
    brotli_maximum_output_length=_STREAM,
    lzw_maximum_output_length=_STREAM,
    run_length_maximum_output_length=_STREAM,
    zlib_maximum_output_length=_STREAM,
    stream_decoding_work_maximum_length=2 * _STREAM,
    stream_parsing_work_maximum_count=400_000,
    page_tree_maximum_entries=20_000,
    jbig2dec_binary=None,
)


class _OutOfTime(BaseException):
    """Raised by the alarm. pypdf would swallow an `Exception` and carry on."""


@dataclass
class _Reading:
    pages: int = 0
    reached: int = 0  # the last page that was tried to its end
    texts: list[str] = field(default_factory=list)
    blank: list[int] = field(default_factory=list)
    failed: list[int] = field(default_factory=list)
    fault: BaseException | None = None


def read(data: bytes, longest: int, most_pages: int, seconds: float) -> tuple[str, str]:
    """The text, and a clause that says what is not in it."""
    reading = _Reading()
    try:
        with _alarm(seconds), pypdf.apply_configuration(_LIMITS):
            _read_pages(data, longest, most_pages, reading)
    except (Exception, _OutOfTime) as error:  # pypdf's errors have no common base
        reading.fault = error
    text = "\n\n".join(reading.texts)
    if not text:
        raise Refusal(_why_not(reading))
    return text[:longest], "; ".join(_left_out(reading, longest if len(text) > longest else None))


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _read_pages(data: bytes, longest: int, most_pages: int, reading: _Reading) -> None:
    pages = pypdf.PdfReader(io.BytesIO(data)).pages
    reading.pages, length = len(pages), 0
    for number, page in enumerate(pages[:most_pages], start=1):
        try:
            text = tidy("\n".join((page.extract_text(), *_filled_in(page))))
        except Exception as error:
            reading.failed.append(number)
            reading.fault = error
        else:
            if text:
                reading.texts.append(f"[Page {number}]\n{text}" if reading.pages > 1 else text)
                length += len(reading.texts[-1])
            else:
                reading.blank.append(number)
        reading.reached = number
        if length > longest or len(reading.failed) >= _MOST_FAILURES:
            return


def _filled_in(page: pypdf.PageObject) -> Iterator[str]:
    """What was typed into a form is not part of its page's text."""
    for annotation in page.annotations or ():
        widget = annotation.get_object()
        if isinstance(widget, DictionaryObject) and isinstance(value := widget.get_inherited("/V"), str) and value:
            answer = value[1:] if isinstance(value, NameObject) else value
            yield f"{widget.get_inherited('/T', 'Field')}: {answer}"


def _why_not(reading: _Reading) -> str:
    match reading.fault:
        case None if reading.pages:
            return "it looks scanned (its pages have no text, and Troth doesn't read pictures of text)"
        case None:
            return causes.EMPTY
        case FileNotDecryptedError():
            return "it is locked with a password (send a copy without one)"
        case _OutOfTime():
            return causes.TOO_SLOW
        case LimitReachedError() | MemoryError() | RecursionError():
            return causes.TOO_COMPLEX
    return "it is damaged, or not really a PDF"


def _left_out(reading: _Reading, cut_at: int | None) -> Iterator[str]:
    page = f"page {reading.reached:,} of {reading.pages:,}"
    if cut_at:
        yield f"{causes.cut_at(cut_at)} (they end on {page})"
    elif reading.reached < reading.pages:
        yield f"everything after {page} was left out"
    if reading.blank:
        yield f"there is no text on {_named(reading.blank)}, which may be scanned"
    if reading.failed:
        yield f"{_named(reading.failed)} couldn't be read"


def _named(pages: Sequence[int]) -> str:
    if len(pages) > _MOST_NAMED:
        return f"{len(pages)} of its pages"
    return f"{'pages' if len(pages) > 1 else 'page'} {listed(map(str, pages))}"
