class Killed(BaseException):
    pass


class Mortal:
    """A store whose process can be killed just after a chosen write."""

    def __init__(self, store, writes_left=None):
        self.store, self.writes_left = store, writes_left

    def __getattr__(self, name):
        return getattr(self.store, name)

    def append(self, batch):
        lives = self.store.append(batch)
        if self.writes_left is not None:
            self.writes_left -= 1
            if self.writes_left == 0:
                raise Killed
        return lives
