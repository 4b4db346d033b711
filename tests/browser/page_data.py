"""A page's tree as plain data. The site's Python runs this too."""

from tabs import screen

from mrviz.ui.hosts.browser.screens import as_data


def page_data(address):
    return as_data(screen(("open.link", address)))["tree"]
