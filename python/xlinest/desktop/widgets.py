"""The controls that Tk lacks, or has without a use by keyboard."""

import tkinter as tk
from collections.abc import Callable, Iterator, Sequence
from tkinter import font, ttk
from typing import Any

PAD = 6
_COLUMN_WIDTH = 8
"""In lines of text."""


def lists_in(parent: tk.Misc) -> Iterator[ttk.Treeview]:
    for child in parent.winfo_children():
        if isinstance(child, ttk.Treeview):
            yield child
        yield from lists_in(child)


def scrolled(parent: tk.Misc, **options: Any) -> tuple[ttk.Frame, ttk.Treeview]:
    frame = ttk.Frame(parent)
    view = ttk.Treeview(frame, **options)
    bar = ttk.Scrollbar(frame, command=view.yview)
    view.configure(yscrollcommand=bar.set)
    bar.pack(side="right", fill="y")
    view.pack(fill="both", expand=True)
    return frame, view


class Choice(ttk.Combobox):
    """A drop-down list in which a letter picks the next entry that starts with it."""

    def __init__(self, parent: tk.Misc, picked: Callable[[], object], width: int = 20) -> None:
        super().__init__(parent, state="readonly", width=width, exportselection=False)
        self.entries: list[str] = []
        self._picked = picked
        self.bind("<<ComboboxSelected>>", lambda _: picked())
        self.bind("<Key>", self._jump)
        self.bind("<Alt-Key>", lambda _: None)  # This closer match keeps access keys from `_jump`.

    def offer(self, entries: Sequence[str], current: str) -> None:
        if self.entries != list(entries):
            self.entries = list(entries)
            self.configure(values=self.entries)
        self.set(current)

    def _jump(self, event: tk.Event[ttk.Combobox]) -> None:
        place = _next_starting(self.entries, self.current(), event.char)
        if place is not None and self.instate(["!disabled"]):
            self.current(place)
            self._picked()


def _next_starting(texts: Sequence[str], current: int, letter: str) -> int | None:
    order = [*range(current + 1, len(texts)), *range(current + 1)] if letter.strip() else []
    return next((place for place in order if texts[place].lower().startswith(letter.lower())), None)


class TickList:
    """Rows with a check box each. Space or a click on the box toggles one, and a letter goes to the next."""

    def __init__(
        self,
        parent: tk.Misc,
        line: int,
        headings: Sequence[str],
        height: int,
        report: Callable[[int, bool], object],
    ) -> None:
        """`report` gets the position of the row that is now highlighted, and whether to toggle it."""
        self.frame, self.view = scrolled(
            parent, columns=list(range(len(headings) - 1)), height=height, selectmode="browse"
        )
        for position, heading in enumerate(headings):
            self.view.heading(f"#{position}", text=heading, anchor="w")
            self.view.column(f"#{position}", width=(_COLUMN_WIDTH + position**2) * line)
        self._boxes = [_box(parent, line - 3, ticked) for ticked in (False, True)]
        self._line = line
        self._columns = [f"#{position}" for position in range(len(headings))]
        self._report = report
        self._names: list[str] = []
        self._current = 0
        self.view.bind("<space>", lambda _: self._names and report(self._focused, True))
        self.view.bind("<Button-1>", self._click)
        self.view.bind("<Key>", self._jump)
        self.view.bind("<Alt-Key>", lambda _: None)
        self.view.bind("<<TreeviewSelect>>", self._follow)

    @property
    def _focused(self) -> int:
        return int(self.view.focus() or 0)

    def fill(self, rows: Sequence[Sequence[str]], ticked: Sequence[bool], current: int) -> None:
        names = [texts[0] for texts in rows]
        if names != self._names:
            self._fit_columns(rows)
        self._names, self._current = names, current
        self.view.delete(*self.view.get_children()[len(rows) :])
        for position, (name, *others) in enumerate(rows):
            if not self.view.exists(position):
                self.view.insert("", "end", position)
            self.view.item(position, text=f" {' '.join(name.split())}", image=self._boxes[ticked[position]])
            for column, text in enumerate(others):
                self.view.set(position, column, text)
        if rows and self.view.selection() != (str(current),):
            self.view.focus(current)
            self.view.selection_set(current)
            if self.view.winfo_viewable():
                self.view.see(current)

    def _fit_columns(self, rows: Sequence[Sequence[str]]) -> None:
        """Give each column but the last the width of its texts, within a limit. The last takes the rest."""
        *columns, last = self._columns
        left = whole = sum(self.view.column(column, "width") for column in (*columns, last))
        measure = font.nametofont("TkDefaultFont", self.view).measure
        for place, column in enumerate(columns):
            longest = max([self.view.heading(column, "text"), *(texts[place] for texts in rows)], key=len)
            margin, most = (self._line, left // 2) if place else (3 * self._line, whole // 2)
            width = min(measure(longest) + margin, most)
            self.view.column(column, width=width)
            left -= width
        self.view.column(last, width=left)

    def _follow(self, _: object) -> None:
        if self._names and self._focused != self._current:
            self._report(self._focused, False)

    def _jump(self, event: tk.Event[ttk.Treeview]) -> None:
        if (position := _next_starting(self._names, self._focused, event.char)) is not None:
            self._report(position, False)

    def _click(self, event: tk.Event[ttk.Treeview]) -> None:
        item = self.view.identify_row(event.y)
        if item and self.view.identify_region(event.x, event.y) == "tree":
            self._report(int(item), True)


def _box(parent: tk.Misc, size: int, ticked: bool) -> tk.PhotoImage:
    """Draw a check box, since not every font has the characters."""
    image = tk.PhotoImage(master=parent, width=size, height=size)
    image.put("#595959", to=(0, 0, size, size))
    image.put("#0072B2" if ticked else "#FFFFFF", to=(1, 1, size - 1, size - 1))
    corner = size * 2 // 5
    for x in range(size // 5, size - size // 5) if ticked else []:
        y = size * 3 // 4 - abs(x - corner)
        image.put("#FFFFFF", to=(x, y - max(2, size // 5), x + 1, y))
    return image
