"""Impartial games with known Grundy values."""

import zermelo


class Nim(zermelo.Impartial):
    def __init__(self, heaps=(3, 5, 7)):
        self.heaps = heaps

    def start(self):
        return list(self.heaps)

    def moves(self, heaps):
        for i, heap in enumerate(heaps):
            for left in range(heap):
                yield (i, left), heaps[:i] + [left] + heaps[i + 1 :]


class Octal(zermelo.Impartial):
    """Kayles is 0.77, and Dawson's chess is 0.137."""

    def __init__(self, code: str = "77", heap: int = 20):
        self.digits, self.heap = tuple(map(int, code)), heap

    def start(self):
        return (self.heap,)

    def moves(self, heaps):
        for i, heap in enumerate(heaps):
            others = heaps[:i] + heaps[i + 1 :]
            for taken, digit in enumerate(self.digits, 1):
                left = heap - taken
                if digit & 1 and left == 0:
                    yield f"{heap}>0", others
                if digit & 2 and left > 0:
                    yield f"{heap}>{left}", others + (left,)
                if digit & 4:
                    for a in range(1, left // 2 + 1):
                        yield f"{heap}>{a}+{left - a}", others + (a, left - a)

    def parts(self, heaps):
        return [(heap,) for heap in heaps]


class Subtraction(zermelo.Impartial):
    def __init__(self, takes=(1, 3, 4), heap=30):
        self.takes, self.heap = takes, heap

    def start(self):
        return self.heap

    def moves(self, heap):
        return [(take, heap - take) for take in self.takes if take <= heap]


class Wythoff(zermelo.Impartial):
    def __init__(self, size=20):
        self.size = size

    def start(self):
        return self.size, self.size

    def moves(self, p):
        x, y = p
        for dx, dy in ((1, 0), (0, 1), (1, 1)):
            for k in range(1, min(x if dx else y, y if dy else x) + 1):
                yield (dx * k, dy * k), (x - dx * k, y - dy * k)


class Cram(zermelo.Impartial):
    """A position has a bit for each empty square. After each row comes a bit that is always 0."""

    def __init__(self, rows=3, columns=4):
        self.rows, self.stride = rows, columns + 1
        self.row = (1 << columns) - 1
        self.column = sum(1 << y * self.stride for y in range(rows))
        self.mirrored = [int(f"{row:0{columns}b}"[::-1], 2) for row in range(self.row + 1)]

    def start(self):
        return self.row * self.column

    def moves(self, empty):
        for step in (1, self.stride):
            places = empty & empty >> step
            while places:
                bit = places & -places
                places ^= bit
                yield (bit.bit_length(), step), empty ^ bit ^ bit << step

    def parts(self, empty):
        while empty:
            part, grown = 0, empty & -empty
            while grown != part:
                part = grown
                around = part << 1 | part >> 1 | part << self.stride | part >> self.stride
                grown = part | around & empty
            empty ^= part
            if part & part - 1:
                yield self.least_form(part)

    def least_form(self, part):
        across = down = both = 0
        for y in range(self.rows):
            row, opposite = part >> y * self.stride & self.row, (self.rows - 1 - y) * self.stride
            across |= self.mirrored[row] << y * self.stride
            down |= row << opposite
            both |= self.mirrored[row] << opposite
        return min(
            self.cornered(part), self.cornered(across), self.cornered(down), self.cornered(both)
        )

    def cornered(self, part):
        while not part & self.row:
            part >>= self.stride
        while not part & self.column:
            part >>= 1
        return part
