"""The window that draws any dialog: its fields, its live preview, OK and Cancel."""

import contextlib
import ctypes
import math
import sys
import tkinter as tk
from concurrent.futures import Future
from functools import partial
from threading import Thread
from tkinter import font, ttk
from typing import Any

from xlinest.actions import State, edit, preview, view
from xlinest.actions.fields import Field, FieldGroup, Preview, View
from xlinest.desktop.controls import CONTROLS, Control, caption
from xlinest.desktop.preview_box import PreviewBox
from xlinest.desktop.widgets import PAD, lists_in

_PAUSE = 150
"""Milliseconds without a change before the preview follows."""
_LEADING = 5
_FEWEST_ROWS = 3


class Window:
    def __init__(self, state: State) -> None:
        if sys.platform == "win32":
            with contextlib.suppress(OSError):  # Otherwise Windows enlarges the window, blurred.
                ctypes.windll.shcore.SetProcessDpiAwareness(1)
        self.root = root = tk.Tk(className="xlinest")
        self._line = font.nametofont("TkDefaultFont").metrics("linespace")
        style = ttk.Style(root)
        if style.theme_use() == "default":
            style.theme_use("clam")
        style.configure("Treeview", rowheight=self._line + _LEADING)
        self._state = state
        self._accepting = False
        self._accepted: State | None = None
        self._timer = ""
        self._work: tuple[State, Future[Preview]] | None = None
        self._drawing = False
        self._frame = ttk.Frame(root)
        self._controls: dict[str, Control] = {}
        self._labels: dict[str, ttk.Label] = {}
        self._hints: dict[str, ttk.Label] = {}
        self._shown: dict[str, Field] = {}
        for key in ("<Return>", "<KP_Enter>"):
            root.bind(key, self._on_return)
        root.bind("<Escape>", lambda _: root.destroy())
        root.bind("<Alt-Key>", self._on_access_key)

    def ask(self) -> State | None:
        """Run until OK, which needs a state that previews well, or until Cancel."""
        self._open(view(self._state))
        self.root.mainloop()
        return self._accepted

    def _open(self, described: View) -> None:
        root = self.root
        root.withdraw()
        root.title(described.title)
        self._lay_out(described)
        self._redraw(described)
        self._fit_screen()
        root.attributes("-topmost", True)  # The spreadsheet's window, of another process, would hide it.
        root.deiconify()
        root.wait_visibility()
        inputs = (
            name for name, field in described.fields.items() if name != "range" and field.kind != "note"
        )
        first = self._controls.get(next(inputs, ""))
        root.focus_force()
        if first and first.labeled:
            first.widget.focus_force()
        self._schedule(0)

    def _lay_out(self, described: View) -> None:
        self._frame.destroy()
        self._controls, self._labels, self._hints, self._shown = {}, {}, {}, {}
        self._frame = frame = ttk.Frame(self.root, padding=2 * PAD)
        frame.pack(fill="both", expand=True)
        panes = {name: ttk.Frame(frame) for name in ("top", "left", "right")}
        foot = ttk.Frame(frame)
        panes["bottom"] = ttk.Frame(foot)
        panes["top"].grid(row=0, column=0, columnspan=2, sticky="ew")
        panes["right"].grid(row=1, column=1, sticky="nsew")
        foot.grid(row=2, column=0, columnspan=2, sticky="ew")
        panes["bottom"].pack(side="left", fill="x", expand=True)
        frame.rowconfigure(1, weight=1)
        frame.columnconfigure(1, weight=1)
        if any(group.pane == "left" for group in described.groups):
            panes["left"].grid(row=1, column=0, sticky="nsew", padx=(0, 2 * PAD))
            frame.columnconfigure(0, weight=1)
        for group in described.groups:
            self._add_group(panes[group.pane], group)
        self._preview = PreviewBox(panes["right"], self._line, described.has_table)
        self._preview.pack(fill="both", expand=True, pady=(0, PAD))
        buttons = ttk.Frame(foot)
        buttons.pack(side="right", anchor="s", padx=(PAD, 0))
        ttk.Button(buttons, text="OK", default="active", command=self._accept).pack(side="left", padx=PAD)
        ttk.Button(buttons, text="Cancel", command=self.root.destroy).pack(side="left")

    def _add_group(self, pane: ttk.Frame, group: FieldGroup) -> None:
        """Each field takes three columns of a grid: its label, its control and its hint."""
        box = ttk.LabelFrame(pane, text=group.title, padding=PAD) if group.title else ttk.Frame(pane)
        box.pack(fill="both", expand=group.pane == "left", pady=(0, PAD))
        slots = max(map(len, group.rows))
        for row, fields in enumerate(group.rows):
            for slot, field in enumerate(fields):
                column, indent = 3 * slot, 2 * PAD if slot else 0
                span = 3 * (slots - slot) - 1 if field is fields[-1] and not field.hint else 1
                control = CONTROLS[field.kind](box, field, self._line, partial(self._edit, field.id))
                self._controls[field.id] = control
                if control.labeled:
                    label = self._labels[field.id] = ttk.Label(box)
                    label.grid(row=row, column=column, sticky="w", padx=(indent, PAD))
                    control.widget.grid(row=row, column=column + 1, columnspan=span, sticky="ew", pady=2)
                    box.columnconfigure(column + 1, weight=1)
                else:
                    sticky = "nsew" if field.kind in ("ticks", "note") else "w"
                    control.widget.grid(
                        row=row, column=column, columnspan=span + 1, sticky=sticky, padx=(indent, 0), pady=2
                    )
                if field.kind == "ticks":
                    box.rowconfigure(row, weight=1)
                if field.kind in ("ticks", "note"):
                    box.columnconfigure(column + 1, weight=1)
                if field.hint:
                    self._hints[field.id] = ttk.Label(box)
                    rest = 3 * (slots - slot) - 2 if field is fields[-1] else 1
                    self._hints[field.id].grid(
                        row=row, column=column + 2, columnspan=rest, sticky="w", padx=PAD
                    )

    def _fit_screen(self) -> None:
        """Shorten the lists until OK is in sight on a small screen, above its task bar. Then center it."""
        root = self.root
        root.update_idletasks()
        excess = root.winfo_reqheight() + 5 * self._line - root.winfo_screenheight()
        fewer = math.ceil(max(0, excess) / (self._line + _LEADING))
        for table in lists_in(self._frame):
            table.configure(height=max(_FEWEST_ROWS, int(table["height"]) - fewer))
        root.update_idletasks()
        width, height = min(root.winfo_reqwidth(), root.winfo_screenwidth()), root.winfo_reqheight()
        free = root.winfo_screenwidth() - width, root.winfo_screenheight() - height
        root.minsize(width, height * 3 // 4)
        root.geometry(f"{width}x{height}+{max(0, free[0]) // 2}+{max(0, free[1]) // 3}")

    def _redraw(self, described: View) -> None:
        self._drawing = True  # What a control reports meanwhile is not the user's doing.
        for name, field in described.fields.items():
            self._controls[name].show(field)
            widgets = [self._controls[name].widget]
            if name in self._labels:
                self._labels[name].configure(**caption(field))
                widgets.append(self._labels[name])
            for widget in widgets:
                if field.label or field.kind == "note":
                    widget.grid()
                else:
                    widget.grid_remove()
            if name in self._hints:
                self._hints[name].configure(text=field.hint)
        self._shown, self._drawing = described.fields, False

    def _edit(self, field: str, value: Any) -> None:
        if self._drawing:
            return
        self._state, self._accepting = edit(self._state, field, value), False
        described = view(self._state)
        if described.title == self.root.title():
            self._redraw(described)
            self._schedule(_PAUSE)
        else:
            self.root.after_idle(self._open, described)

    def _on_access_key(self, event: tk.Event[tk.Misc]) -> str | None:
        for name, field in self._shown.items():
            if field.enabled and field.key.lower() == event.keysym.lower():
                self._controls[name].reach()
                return "break"
        return None

    def _on_return(self, event: tk.Event[tk.Misc]) -> None:
        if isinstance(event.widget, ttk.Button):
            event.widget.invoke()
        elif not isinstance(event.widget, tk.Text):
            self._accept()

    def _accept(self) -> None:
        self._accepting = True
        self._schedule(0)

    def _schedule(self, delay: int) -> None:
        if self._timer:
            self.root.after_cancel(self._timer)
        self._timer = self.root.after(delay, self._follow)

    def _follow(self) -> None:
        """Bring the preview up to date. One fit runs at a time, in a thread, so that typing never waits."""
        if self._work is None or self._work[1].done() and self._work[0] is not self._state:
            self._work = state, result = self._state, Future[Preview]()
            Thread(target=lambda: result.set_result(preview(state)), daemon=True).start()
        elif not self._work[1].done():
            self._preview.show_working()
        else:
            shown = self._work[1].result()
            self._preview.show(shown)
            if self._accepting and not shown.failed:
                self._accepted = self._state
                self.root.destroy()
            return
        self._schedule(80)
