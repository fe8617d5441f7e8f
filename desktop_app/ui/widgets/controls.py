"""Labels, buttons and fields. Whatever text they are given is shown as it is, never as markup."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QPushButton, QSizePolicy, QWidget

from desktop_app.ui.look.icons import LOGO, picture
from desktop_app.ui.look.theme import TOUCH, px
from desktop_app.ui.widgets.boxes import Box, column, flow, row

Action = Callable[[], object]
_ICON_INK = {
    **dict.fromkeys(("primary", "talk", "listening"), "on_accent"),
    "source": "accent",
    "danger": "danger",
    "caution": "caution",
}
_LONG_WORD = re.compile(r"([!-~]{32})(?=[!-~])")
_LONGEST_BUTTON_TEXT = 72


class Label(QLabel):
    def __init__(self, text: str = "", kind: str = "", *, wrap: bool = True, centre: bool = False) -> None:
        super().__init__()
        self.setProperty("kind", kind)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)
        if centre:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setText(text)

    def setText(self, text: str) -> None:
        # A label breaks lines only between words, so a long path needs places to break.
        super().setText(_LONG_WORD.sub("\\1\u200b", text))

    def say(self, text: str) -> None:
        """Show this, and take no room when it is empty."""
        self.setText(text)
        self.setHidden(not text)


def symbol(name: str, ink: str = "muted", size: int = 24) -> QLabel:
    shown = Label(wrap=False, centre=True)
    shown.setPixmap(picture(name, ink, size))
    return shown


def logo(size: int) -> QLabel:
    shown = Label(wrap=False, centre=True)
    shown.setPixmap(QIcon(str(LOGO)).pixmap(px(size)))
    return shown


def note(text: str, kind: str = "caution") -> Box:
    return row(symbol("caution", kind), Label(text, kind), grow=1, pad=(14, 10), kind=kind)


def fact(name: str, value: str) -> Box | None:
    return column(Label(name, "heading"), Label(value), gap=0) if value else None


def labelled(name: str, *widgets: QWidget) -> Box:
    """Buttons after a word that says what they are."""
    label, box = Label(name, "muted", wrap=False), Box(across=True)
    label.setFixedHeight(px(TOUCH))
    box.line.addWidget(label, 0, Qt.AlignmentFlag.AlignTop)
    box.add(flow(*widgets), 1)
    return box


def vacancy(icon: str, title: str, advice: str = "") -> Box:
    """What stands in an empty list's place."""
    words = Label(title, "question", centre=True), Label(advice, "muted", centre=True) if advice else None
    return column(symbol(icon, "edge", 56), *words, gap=6, pad=(48, 32))


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


class Button(QPushButton):
    """A tap leaves the keyboard's focus where it was, so typing and badge scans still reach the text box."""

    def __init__(self, text: str, action: Action | None = None, kind: str = "plain", icon: str = "") -> None:
        super().__init__()
        self.setProperty("kind", kind)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # Enter presses it, as Space does
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._icon, self._wordless = icon, False
        self.relabel(text)
        if action:
            self.clicked.connect(lambda: action())

    def relabel(self, text: str, icon: str = "") -> None:
        self._icon = icon or self._icon
        self.setAccessibleName(text)
        self.setText("" if self._wordless else shortened(text, _LONGEST_BUTTON_TEXT).replace("&", "&&"))
        if self._icon:
            kind = self.property("kind")
            size, gap = 34 if kind in ("talk", "listening") else 24, 0 if self._wordless else 5
            self.setIcon(QIcon(picture(self._icon, _ICON_INK.get(kind, "muted"), size, gap)))
            self.setIconSize(QSize(px(size) + px(gap), px(size)))

    def restyle(self, kind: str) -> None:
        if kind != self.property("kind"):
            self.setProperty("kind", kind)
            self.style().polish(self)
            self.relabel(self.accessibleName())

    def wordless(self, wordless: bool = True) -> Button:
        """Show the icon alone."""
        self._wordless = wordless
        self.relabel(self.accessibleName())
        return self

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(px(TOUCH), px(TOUCH)))


class ChipButton(Button):
    """Its icon follows its words, as a drop-down's arrow does."""

    def __init__(self, text: str, action: Action, icon: str) -> None:
        super().__init__(text, action, "chip")
        self._picture = picture(icon, "accent", 22)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.drawPixmap(self.width() - px(38), (self.height() - px(22)) // 2, self._picture)


def press_only(buttons: Iterable[Button], chosen: int | None) -> None:
    """Qt's own exclusive groups would take the others out of Tab's reach."""
    for number, button in enumerate(buttons):
        button.setCheckable(True)
        button.setChecked(number == chosen)


class Tile(Button):
    """A large button whose words wrap, with an optional second line and an icon at either end."""

    def __init__(
        self,
        text: str,
        action: Action | None = None,
        *,
        detail: str = "",
        icon: str = "",
        end: str | QWidget = "",
        kind: str = "plain",
        styles: tuple[str, str] = ("", "small"),
    ) -> None:
        super().__init__("", action, kind)
        self.setAccessibleName(text)
        self.setAccessibleDescription(detail)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.symbol = symbol(icon, "accent", 28) if icon else None
        words = column(Label(text, styles[0]), Label(detail, styles[1]) if detail else None, gap=0)
        last = end if isinstance(end, QWidget) else symbol(end) if end else None
        content = row(self.symbol, words, last, grow=1, gap=14, pad=(4, 6) if kind == "bare" else (18, 14))
        content.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        content.setMinimumHeight(px(TOUCH))
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(content)

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(TOUCH), px(TOUCH))


class Switch(Tile):
    """A tick box that is tapped anywhere along its words."""

    def __init__(
        self, text: str, on: bool, change: Callable[[bool], object] | None = None, detail: str = "", kind: str = "bare"
    ) -> None:
        super().__init__(text, detail=detail, icon="on" if on else "off", kind=kind)
        self.setCheckable(True)
        self.setChecked(on)
        self._tick(on)
        self.toggled.connect(self._tick)
        if change:
            self.clicked.connect(lambda: change(self.isChecked()))

    def _tick(self, on: bool) -> None:
        if self.symbol:
            self.symbol.setPixmap(picture("on", "accent", 36) if on else picture("off", "edge", 36))


class Field(QLineEdit):
    def __init__(
        self, name: str, text: str = "", *, hint: str = "", longest: int = 200, secret: bool = False, kind: str = ""
    ) -> None:
        super().__init__()
        self.setProperty("kind", kind)
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setMaxLength(longest)
        self.setText(text)
        if secret:
            self.setEchoMode(QLineEdit.EchoMode.Password)

    @property
    def entered(self) -> str:
        return self.text().strip()

    @property
    def listed(self) -> list[str]:
        return [name.strip() for name in re.split("[,，、;；]", self.text()) if name.strip()]

    def captioned(self) -> Box:
        return column(Label(self.accessibleName(), "heading"), self, gap=4)


class Options(Box):
    """A captioned row of buttons, one of which is down."""

    changed = Signal()

    def __init__(self, caption: str, names: Mapping[str, str], value: str | None) -> None:
        super().__init__(gap=4)
        self._buttons = {key: Button(name, partial(self.choose, key), "option") for key, name in names.items()}
        self.fill(Label(caption, "heading") if caption else None, flow(*self._buttons.values()))
        self.choose(value)

    def choose(self, value: str | None) -> None:
        self.value = value
        press_only(self._buttons.values(), None if value is None else list(self._buttons).index(value))
        self.changed.emit()
