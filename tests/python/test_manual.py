"""Runs the Python sessions of the manual's page, in their order, as one doctest."""

import doctest
import re


def test_the_sessions_print_what_is_shown(root):
    page = (root / "docs/python.md").read_text()
    sessions = re.findall(r"^```pycon\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(sessions), {}, "python.md", None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(test)
    assert (failed, attempted) == (0, page.count(">>> "))
    assert attempted > 0
