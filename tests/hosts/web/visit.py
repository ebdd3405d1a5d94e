"""A tab on the site, under watch."""

from urllib.parse import urlsplit

_PATIENCE = 120_000
"""In milliseconds. One step may start Python anew, which takes long on a busy machine."""


class Visit:
    def __init__(self, browser, address):
        self.address = address
        self.context = browser.new_context(viewport={"width": 1200, "height": 800})
        self.context.set_default_timeout(_PATIENCE)
        self.requests, self.faults = [], []
        self.context.on("request", lambda request: self.requests.append(request))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(error.stack or str(error)))
        self.page.on("console", self._note_refusal)
        self.allowed = (address, f"blob:http://{urlsplit(address).netloc}/")

    def _note_refusal(self, message):
        """A request that the page's own policy stops is never made, but it counts."""
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def check(self):
        assert [one.url for one in self.requests if not one.url.startswith(self.allowed)] == []
        assert [one.url for one in self.requests if one.method != "GET"] == []
        assert self.faults == []
