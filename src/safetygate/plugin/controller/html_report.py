"""report.html, written by pytest-html although nobody passed --html."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import pytest
import pytest_html.plugin

from safetygate.findings.analysis import Analysis
from safetygate.plugin.controller.pytest_reports import is_of_a_gate
from safetygate.reports.pages import PLACE_OF_SECTION, report_section


class HtmlReport:
    def __init__(self, analysis: Callable[[], Analysis]) -> None:
        self._analysis = analysis
        self._page: Any = None

    @property
    def is_started(self) -> bool:
        return self._page is not None

    def start(self, session: pytest.Session, path: Path) -> None:
        """pytest-html decides at start-up whether to write a page, but only collection shows that this is a gate."""
        config, plugins = session.config, session.config.pluginmanager
        if not hasattr(config.option, "htmlpath"):
            return  # pytest-html is switched off, so the page without its table stands.
        plugins.register(self)
        before, chosen = plugins.get_plugins(), (config.option.htmlpath, config.option.self_contained_html)
        config.option.htmlpath, config.option.self_contained_html = str(path), True
        pytest_html.plugin.pytest_configure(config)
        config.option.htmlpath, config.option.self_contained_html = chosen
        writer: Any = (plugins.get_plugins() - before).pop()
        writer.pytest_sessionstart(session)

    def pytest_html_report_title(self, report: Any) -> None:
        self._page = self._page or report  # Ours comes first; a team's own --html may follow.
        report.set_data("environment", {})  # It would copy CI variables, and some of them hold tokens.

    def pytest_html_results_table_row(self, cells: list[str]) -> None:
        """pytest-html doesn't escape test ids, and a team's own may be made from prompts."""
        opening, closing = '<td class="col-testId">', "</td>"
        for place, cell in enumerate(cells):
            if str(cell).startswith(opening):
                cells[place] = opening + escape(cell.removeprefix(opening).removesuffix(closing)) + closing

    def pytest_html_results_table_html(self, report: pytest.TestReport, data: list[str]) -> None:
        """The findings above tell a gate's message, and fold the harmful texts that it may quote."""
        if is_of_a_gate(report, self._analysis().log):
            data.clear()

    def pytest_html_results_summary(self, prefix: list[str]) -> None:
        self._page.title = f"safetygate {self._analysis().headline}"
        is_ours = prefix is self._page.additional_summary["prefix"]  # That one is filled in later, piece by piece.
        section = PLACE_OF_SECTION if is_ours else "".join(report_section(self._analysis()))
        prefix += [section, "<h2>pytest</h2>"]
