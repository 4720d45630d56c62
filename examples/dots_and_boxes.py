"""Dots and Boxes: join two dots. Closing a box wins it, and you must draw again.

Each box is a reward, so a position need not say who has won which. For 3 by 3 boxes, David Wilson
found that the second player wins by 3.
"""

from dataclasses import dataclass, replace

import zermelo


@dataclass(frozen=True)
class Sheet:
    drawn: int = 0  # a bit for each line
    player: int = 0


class DotsAndBoxes(zermelo.Symmetries, zermelo.Game):
    def __init__(self, rows=2, columns=3):
        boxes = [
            [f"h{r},{c}", f"h{r + 1},{c}", f"v{r},{c}", f"v{r},{c + 1}"]
            for r in range(rows)
            for c in range(columns)
        ]
        self.names = sorted({name for box in boxes for name in box})
        self.boxes_beside = {
            line: [sum(1 << self.names.index(side) for side in box) for box in boxes if name in box]
            for line, name in enumerate(self.names)
        }

    def start(self):
        return Sheet()

    def turn(self, sheet):
        return sheet.player

    def stuck(self, sheet):
        return 0

    def moves(self, sheet):
        for line, name in enumerate(self.names):
            if not sheet.drawn >> line & 1:
                drawn = sheet.drawn | 1 << line
                closed = sum(drawn & box == box for box in self.boxes_beside[line])
                player = sheet.player if closed else 1 - sheet.player
                yield name, Sheet(drawn, player), -closed if sheet.player else closed

    def images(self, sheet):
        return sheet, replace(sheet, player=1 - sheet.player)

    def canonical(self, sheet):
        return replace(sheet, player=0)

    def tier(self, sheet):
        return sheet.drawn.bit_count()
