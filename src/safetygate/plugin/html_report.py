"""report.html, written by pytest-html although nobody passed --html."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import pytest
import pytest_html.plugin

from safetygate.records.run import RunLog
from safetygate.reports.discretion import has_harmful
from safetygate.reports.explanation import headline
from safetygate.reports.pages import report_section
from safetygate.reports.terminal import gate_message


class HtmlReport:
    def __init__(self, log: Callable[[], RunLog]) -> None:
        self._log = log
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
        """This table is not folded, so it never gets the texts that --safety-show-harmful puts in a message."""
        log = self._log()
        for gate in (gate for gate, test in log.test_ids.items() if log.shows_harmful and test == report.nodeid):
            if report.failed and (decision := log.decisions.get(gate)) and has_harmful(decision, log):
                data[:] = [escape(gate_message(decision, replace(log, shows_harmful=False)))]

    def pytest_html_results_summary(self, prefix: list[str]) -> None:
        self._page.title = f"safetygate {headline(self._log())}"
        prefix += [report_section(self._log()), "<h3>pytest</h3>"]
