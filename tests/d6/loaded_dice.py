from random import Random


class Loaded(Random):
    """Dice that show the given faces in order, and then a 3 for ever. A pool's wild die is thrown last."""

    def __init__(self, *faces):
        super().__init__()
        self.faces = iter(faces)

    def __new__(cls, *faces):
        return super().__new__(cls)

    def randint(self, low, high):
        return next(self.faces, 3)
