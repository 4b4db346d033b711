"""Browser tabs that one test hands on to the next.

A new tab takes three times as long to load the app as one that has loaded it before. A tab is
emptied before it is used again, so only the browser's cache of files passes between tests.
"""

from urllib.parse import urlsplit

_OWN = ("http://127.0.0.1:", "file:", "data:", "blob:")
_USUAL = {"width": 1366, "height": 768}  # for a further page that a test opens in its context


def origin_of(url):
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


class Tab:
    """A page in a context of its own, so it shares no storage with another Tab."""

    def __init__(self, browser, faults, script="", **options):
        """Each error in a page, and each request to another machine, is added to `faults`."""
        self._faults, self._origins = faults, set()
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(20_000)
        self.context.add_init_script(script)
        self.context.on("weberror", lambda raised: faults.append(raised.error.stack))
        self.context.on("request", self._note_request)
        self.page = self.context.new_page()

    def _note_request(self, request):
        if not request.url.startswith(_OWN):
            self._faults.append(request.url)
        if request.is_navigation_request():
            self._origins.add(origin_of(request.url))

    def can_be_emptied(self):
        """Session storage can be cleared only from a page of its own origin."""
        return self.context.pages[:1] == [self.page] and self._origins == {origin_of(self.page.url)}

    def empty(self):
        """Leave the page, and clear the storage, the history and what a test may have set."""
        page, context = self.page, self.context
        for other in context.pages[1:]:
            other.close()
        page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
        page.goto("about:blank")
        page.mouse.move(0, 0)
        page.unroute_all()
        context.unroute_all()
        context.set_offline(False)
        context.clear_permissions()
        tools = context.new_cdp_session(page)
        stored = {"origin": self._origins.pop(), "storageTypes": "cookies,indexeddb,local_storage"}
        tools.send("Storage.clearDataForOrigin", stored)
        tools.send("Page.resetNavigationHistory")
        tools.detach()


class TabPool:
    def __init__(self, browser):
        self.faults = []
        self.origins = {"file://"}  # whose tabs are used again: exports, and the shared servers
        self._browser, self._idle, self._lent, self._used_once = browser, [], [], []

    def page_for(self, url, viewport, color_scheme="light", reduced_motion="no-preference", **more):
        """An empty page. `more` has a script or a context's options, which need a new tab."""
        if more or origin_of(url) not in self.origins:
            self._used_once.append(
                tab := Tab(self._browser, self.faults, viewport=viewport, **more)
            )
        else:
            tab = (
                self._idle.pop() if self._idle else Tab(self._browser, self.faults, viewport=_USUAL)
            )
            self._lent.append(tab)
            tab.page.set_viewport_size(viewport)
        tab.page.emulate_media(
            media="null", color_scheme=color_scheme, reduced_motion=reduced_motion
        )
        return tab.page

    def take_back(self):
        """Empty or close every tab that is in use. Returns the faults since the last call."""
        while self._lent:
            if (tab := self._lent.pop()).can_be_emptied():
                tab.empty()
                self._idle.append(tab)
            else:
                tab.context.close()
        while self._used_once:
            self._used_once.pop().context.close()
        faults, self.faults[:] = list(self.faults), []
        return faults
