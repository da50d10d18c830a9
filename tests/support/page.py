"""The item list of report.html, open in a browser."""

from playwright.sync_api import expect


def found(page, count):
    """Gives the list's rows once the search has ended. Until then, the list still shows those of the last search."""
    expect(page.locator("#item-count")).to_have_text(f"{count:,} found")
    return page.locator("#item-list .item")
