"""What a screen says of the row under the cursor."""

from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from bookwheel.app.tui import text
from bookwheel.app.tui.widgets.scroller import Scroller


class Details(Scroller):
    _content = Content("")
    _wrapped: tuple[int, list[Content]] | None = None

    @property
    def length(self) -> int:
        return len(self._lines(self.size.width))

    def show(self, content: Content) -> None:
        """It keeps its place while its first line stays, which names what it is about."""
        if not content.is_same(self._content):
            is_renewed = content.plain.partition("\n")[0] == self._content.plain.partition("\n")[0]
            self._content, self._wrapped = content, None
            self.look_from(self.top if is_renewed else 0)
            self.refresh(layout=self.styles.auto_dimensions)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Content:
        """As content, so that the mouse can select it."""
        return text.lines(*self._lines(self.size.width)[self.top : self.top + self.size.height])

    def line_at(self, y: int, width: int) -> Strip:
        return Widget.render_line(self, y).adjust_cell_length(width, self.visual_style.rich_style)

    def _lines(self, width: int) -> list[Content]:
        if self._wrapped is None or self._wrapped[0] != width:
            self._wrapped = (width, self._content.wrap(width - 1) if width > 1 else [])
        return self._wrapped[1]
