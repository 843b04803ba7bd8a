"""The exceptions and the warning that a command can raise."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from typing import Any

_PRINTED_ERROR = re.compile(
    r"^(?:settle|(?P<file>.+?):(?P<line>\d+):(?P<column>\d+)): error: (?P<message>.*)", re.MULTILINE
)


class Error(Exception):
    """Bad input, an error in the model, or a run that ended with no report.

    The place is None if the error has none. Lines and columns count from 1, and the end is just
    past the error. `result` holds the answers that the command gave all the same, or None.
    """

    def __init__(self, text: str, json: Mapping[str, Any] | None = None) -> None:
        super().__init__(text.rstrip())
        self.json = dict(json or {})
        self.message: str = self.json.get("message", str(self))
        self.hint: str | None = self.json.get("hint")
        self.file: str | None = self.json.get("file")
        self.line: int | None = self.json.get("line")
        self.column: int | None = self.json.get("column")
        self.end_line: int | None = self.json.get("end_line")
        self.end_column: int | None = self.json.get("end_column")
        self.result: Any = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the run. `result` holds the answers so far, or None."""

    result: Any = None


class AnswerWarning(UserWarning):
    """An answer may not be the one that was meant, as when some sampled runs did not finish."""


def printed_errors(text: str) -> list[Error]:
    """The errors in what the program printed, for the commands that give them in no other form."""
    heads = list(_PRINTED_ERROR.finditer(text))
    errors = []
    for head, end in zip(heads, [*(head.start() for head in heads[1:]), len(text)], strict=False):
        json = {"message": head["message"]}
        if head["file"]:
            json.update(file=head["file"], line=int(head["line"]), column=int(head["column"]))
        errors.append(Error(text[head.start() : end], json))
    return errors


def read_error(json: Mapping[str, Any], graph_objects: Container[str] = ()) -> Error:
    """The error that the JSON describes. `graph_objects` names the files of NetworkX graphs."""
    # The error of an instance in a family has its place only in its text.
    printed = printed_errors(json["text"])
    fields = {**(printed[0].json if printed else {}), **json}
    if fields.get("file", "") not in graph_objects:
        return Error(json["text"], fields)
    # A line of that file would mean nothing to the caller, who has never seen it.
    kept = {key: fields[key] for key in ("file", "message", "hint") if key in fields}
    return Error(f"{kept['file']}: {kept['message']}\n  {kept.get('hint', '')}", kept)
