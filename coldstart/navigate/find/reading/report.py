"""Reading an issue as a person does: its title, prose, code, stack frames and messages, and not its form."""

from __future__ import annotations

import re

from coldstart.navigate.find.reading.terms import (
    CODE,
    MESSAGE,
    PASTED,
    PROSE,
    QUOTED,
    TITLE,
    TRACE,
    Frame,
    Query,
    Quote,
    Term,
    as_path,
    is_telling,
    quoted_in,
    telling_end,
    words_in,
)
from coldstart.navigate.find.reading.traces import frame_in
from coldstart.text.terms import is_unspaced

# A report is reduced to this many of each, the most prominent first.
_MOST_TERMS, _MOST_PAIRS, _MOST_NAMES, _MOST_PATHS, _MOST_TRACES = 120, 40, 60, 30, 6
_MOST_QUOTES = {QUOTED: 8, MESSAGE: 10, PASTED: 24}
_LONGEST_LINE = 1000  # a longer one is read in pieces, which bounds the cost of each pattern
_TITLE_WORDS = 30  # a longer first line is a paragraph, and only its first sentence is the title
_TRACE_GAP = 14  # lines between two frames of one trace: IPython prints that much source

# How people talk about software. These are rare in code, so they would pass for telling.
_CHATTER = frozenset(
    "able above actual actually again against already although always am another anymore anyone anything "  # noqa: SIM905
    "appear appears appreciated aren around because behavior behaviour believe below best better both bug "
    "can cannot cause caused causes causing certain consider correct correctly couldn currently d describe "
    "description didn doesn don done due e.g each easy eg either else enough especially etc even ever every "
    "example examples expect expected fine fix fixed following follows found further get gets getting give "
    "gives go going good got great guess happen happening happens happy he hello her here hi his hope however "
    "idea ie imo instead isn issue issues just know let like likely ll look looking looks lot made make makes "
    "making many may maybe mean means might more most much must need needed needs never nice noticed now ok "
    "once one only other otherwise over perhaps please possible pr pretty probably problem properly propose "
    "provide quite rather re really reason repro reproduce reproduction same say says see seem seems seen "
    "shouldn similar simple simply since someone something sometimes still suggest sure take thank thanks "
    "thing things think though thought through thus ticket too traceback tried try trying two understand "
    "unfortunately until up use used useful uses using ve very via want wanted wasn way well whether within "
    "without won work worked working works wouldn wrong yes yet".split()
)
_FORM_WORDS = re.compile(
    r"\b(bug|issue|descri|summary|reproduc|steps|expect|actual|behavio|additional|what |which |request|"
    r"solution|alternative|checklist|screenshot|example|output|problem|proposal|motivation|details|logs?\b)"
)
_SETUP_WORDS = re.compile(r"\b(versions?|environment|platform|system|os|setup|install\w*|dependencies)\b")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]+\*\*:?|<summary>.*|[A-Z][\w /]{2,40}:?")
_BOILERPLATE = re.compile(
    r"[-*] \[[ xX]\].*|\(last modified by .*|_No response_|Traceback \(most recent call last\):|"
    r"During handling of the above exception.*|The above exception was the direct cause.*|"
    r"[-*|\s]*[\w@/.() *-]{1,40}?[\s:=@|*]+[v^~]?\d+\.\d[\w.+-]*[\s|,]*(\(.*\))?"  # a package and its version
)
_ERROR = re.compile(
    r"(?:Error|Exception|Warning|\b(?i:error|warning|fatal|panic|failed))\b[\w\[\]]{0,12}: +(.+)"
)
_PROMPT = re.compile(r"(?:>>>|\.\.\.:?|In \[\d+\]:|[-+>$E]|-*> *\d+|\d+:?)\s+")
_IMPORT = re.compile(r"(?:import|from|use|using|#include|package|require)\b")
_PIECE = re.compile(r"(`?)([^\s\[\]{}()<>|,;'\"`=*?!、。「」“”]+)(\(?)")


def read_report(text: str) -> Query:
    reader = _Reader()
    title, *lines = _lines(text)
    if frame_in(title) or title.startswith(("Traceback (", "```")):
        lines.insert(0, title)
    else:
        reader.read(title.lstrip("# "), TITLE)
    for number, line in enumerate(lines):
        reader.take(number, line)
    return reader.reduced()


def _lines(text: str) -> list[str]:
    """Without HTML comments, in which a template speaks to the writer. The first is the title."""
    first, *others = text.split("<!--")
    text = first + "".join([piece.partition("-->")[2] if "-->" in piece else piece for piece in others])
    title, *lines = text.strip().splitlines() or [""]
    if len(title.split()) > _TITLE_WORDS:
        opening = " ".join(title.split(". ")[0].split()[: _TITLE_WORDS // 2])
        title, lines = opening, [" ".join(title.split())[len(opening) :], *lines]
    piece = re.compile(rf".{{1,{_LONGEST_LINE}}}(?:\s|$)|.{{{_LONGEST_LINE}}}")
    return [
        short
        for line in [title, *lines]
        for short in (piece.findall(line) if len(line) > _LONGEST_LINE else [line])
    ]


class _Reader:
    def __init__(self) -> None:
        self._query = Query(is_report=True)
        self._pairs: dict[tuple[Term, Term], int] = {}
        self._quotes: dict[str, str] = {}
        self._traces: list[tuple[list[Frame], bool]] = []
        self._last_frame = -_TRACE_GAP
        self._in_fence = self._in_setup = False

    def take(self, number: int, line: str) -> None:
        """Sort one line of the body."""
        bare = line.strip()
        if bare.startswith(("```", "~~~")) and bare.count("```") < 2:
            self._in_fence = not self._in_fence
        elif found := frame_in(bare):
            self._add_frame(number, *found)
        elif bare and not self._is_form(bare):
            error = _ERROR.search(bare)
            if error:
                self._quotes.setdefault(error[1], MESSAGE)
            is_wordy = _is_wordy(bare)
            if self._last_frame >= 0 and not error and _is_source_of_frame(line, number - self._last_frame):
                self.read(bare, TRACE)
            elif is_wordy and (error or not self._in_fence):
                self.read(bare, PROSE)
            else:
                self.read(bare, CODE)
                prompt = _PROMPT.match(bare)
                if not error and not _IMPORT.match(bare) and "://" not in bare:
                    self._quotes.setdefault(
                        bare[prompt.end() if prompt else 0 :], MESSAGE if is_wordy else PASTED
                    )

    def _is_form(self, bare: str) -> bool:
        """Whether the line is a template's, or tells of the writer's machine."""
        lower, count = bare.lower(), len(bare.split())
        if not self._in_fence and _HEADING.fullmatch(bare) and count < (16 if bare[0] in "#*<" else 5):
            self._in_setup = bool(_SETUP_WORDS.search(lower))
            return self._in_setup or bool(_FORM_WORDS.search(lower))
        if self._in_setup and (count < 8 or not _is_wordy(bare)) and not _ERROR.search(bare):
            return True
        return (
            len(bare) < 200
            and bool(_BOILERPLATE.fullmatch(bare))
            and (count < 6 or "[" in bare[:3] or bare[-1] == ":")
        )

    def _add_frame(self, number: int, frame: Frame, is_deepest_last: bool) -> None:
        if (
            number - self._last_frame >= _TRACE_GAP
            or not self._traces
            or self._traces[-1][1] != is_deepest_last
        ):
            self._traces.append(([], is_deepest_last))
        self._traces[-1][0].append(frame)
        self._last_frame, self._in_setup = number, False
        for word in words_in(f"{telling_end('/' + frame.path)} {frame.function}"):
            self._query.count(word, TRACE)

    def read(self, line: str, where: str) -> None:
        query, previous = self._query, None
        for phrase in quoted_in(line) if where != TRACE else ():
            is_exact = where != CODE and not _ERROR.search(line.partition(phrase)[0])
            self._quotes.setdefault(phrase, QUOTED if is_exact else MESSAGE)
        for tick, piece, bracket in _PIECE.findall(line):
            found, is_name = [piece], bool(tick or bracket)
            if not (piece.isalpha() and piece.isascii()):
                found = self._words_of(piece.strip(".:"), where)
                is_name = is_name or (len(found) > 1 and piece.isascii() and "/" not in piece)
            for word in found:
                term = query.count(word, where)
                if term and is_name:
                    term.is_name = True
                if term and previous and term is not previous and where in (TITLE, PROSE):
                    pair = previous, term
                    self._pairs[pair] = self._pairs.get(pair, 0) + (3 if where == TITLE else 1)
                previous = term

    def _words_of(self, piece: str, where: str) -> list[str]:
        """Notes the path or the dotted name that the piece is."""
        is_link = "://" in piece
        path, line = as_path(piece) if "." in piece else ("", 0)
        if path and where != TRACE:
            self._query.paths[path] = line or self._query.paths.get(path, 0)
        if is_link and not line:  # of a link, only the last step and the anchor say what it is about
            piece = piece.rstrip("/").rpartition("/")[2].rpartition("#")[2] if piece.count("/") > 2 else ""
            path = as_path(piece)[0]
        found = words_in(telling_end(path) if path else piece)
        if len(found) > 1 and not path and where != TRACE and piece.isascii() and "/" not in piece:
            self._query.names.setdefault(".".join(found), where)
        return found

    def reduced(self) -> Query:
        query = self._query
        telling = {term: _prominence(term) for term in query.terms if _is_telling(term)}
        kept = set(sorted(telling, key=telling.__getitem__, reverse=True)[:_MOST_TERMS])
        query.terms = [term for term in query.terms if term in kept]
        pairs = [pair for pair in self._pairs if kept.issuperset(pair)]
        query.pairs = sorted(pairs, key=self._pairs.__getitem__, reverse=True)[:_MOST_PAIRS]
        query.names = dict(sorted(query.names.items(), key=lambda item: item[1] == CODE)[:_MOST_NAMES])
        query.paths = dict(list(query.paths.items())[:_MOST_PATHS])
        query.traces = [
            frames[::-1] if is_deepest_last else frames
            for frames, is_deepest_last in self._traces[:_MOST_TRACES]
        ]
        for kind, most in _MOST_QUOTES.items():
            texts = [
                text
                for text in self._quotes
                if self._quotes[text] == kind and (kind == QUOTED or len(text) > 12)
            ]
            query.quotes += [Quote(kind, text) for text in texts[:most]]
        return query


def _is_wordy(line: str) -> bool:
    """Whether it reads as a sentence. Many trackers have no fences, and many writers use none."""
    pieces = line.split()
    plain = sum([piece.strip(".,:;!?'\"`*").isalpha() for piece in pieces])
    if any(map(is_unspaced, line[:20] if not line.isascii() else "")):
        return True
    return (
        plain >= max(3, 0.6 * len(pieces)) and not _IMPORT.match(line) and not line.startswith((">>>", "$ "))
    )


def _is_source_of_frame(line: str, distance: int) -> bool:
    if distance == 1:
        return line[0] in " \t"
    return distance < _TRACE_GAP and line.lstrip(" ->")[:1].isdigit()


def _is_telling(term: Term) -> bool:
    if term.joined[0].isdigit() and not (
        term.counts[TITLE] or (term.joined.isdigit() and len(term.joined) == 3)
    ):
        return False
    return len(term.joined) < 80 and is_telling(term) and (term.is_name or term.joined not in _CHATTER)


def _prominence(term: Term) -> float:
    counts = term.counts
    said = 8 * counts[TITLE] + 2 * min(counts[PROSE], 4) + min(counts[CODE], 3) + 0.3 * min(counts[TRACE], 3)
    return said * (2.5 if term.is_name else 1) * (1 + min(len(term.joined), 12) / 12)
