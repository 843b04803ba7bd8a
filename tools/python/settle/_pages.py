"""The page that --html writes, and its display in a notebook."""

from __future__ import annotations

import html
from dataclasses import dataclass, field

from ._errors import Error, Interrupted
from ._program import Call, Output


class Page:
    """The page of a run. If the run did not draw it, the command is run again on request."""

    def __init__(self, call: Call, output: Output, may_repeat: bool) -> None:
        self._html = output.file
        self._repeat = (call, output.stdout) if may_repeat and output.file is None else None

    def html(self) -> str:
        if self._html is None and self._repeat:
            call, earlier = self._repeat
            call.drop_outputs()
            output = call.run(fetch="html")
            if output.interrupted:
                raise Interrupted
            if output.file is None:
                raise Error(f"there is no page of this run\n{output.stderr}")
            if output.stdout != earlier:
                raise Error("a second run gave another report. Give html=FILE to draw the first.")
            self._html, self._repeat = output.file, None
        if self._html is None:
            raise Error("there is no page of this run")
        return self._html


@dataclass(frozen=True, eq=False, repr=False)
class Shown:
    """A result that may have a page. The members of a family have none of their own."""

    _page: Page | None = field(repr=False)

    def page(self) -> str:
        """The whole page, as --html writes it."""
        if self._page is None:
            raise Error("only the whole family has a page")
        return self._page.html()

    def _repr_html_(self) -> str | None:
        try:
            page = self.page()
        except Error:
            return None  # so the notebook shows the text
        # Without this base, the address "#closure" would load the notebook into the frame.
        page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        # The sandbox lets the page's scripts run, and gives them no access to the notebook.
        return (
            f'<iframe sandbox="allow-scripts" title="settle" srcdoc="{html.escape(page)}" '
            'style="width: 100%; height: 44em; border: none"></iframe>'
        )
