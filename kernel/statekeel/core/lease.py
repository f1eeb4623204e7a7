"""A claim on slow work, which outlives the process that made it only until it expires."""

from typing import Final

from attrs import frozen

from statekeel.core.outcome import Rejected
from statekeel.core.values import MAX_INT

STALE_TOKEN: Final = Rejected("stale_token", "that attempt is not the current one")
LEASE_EXPIRED: Final = Rejected("lease_expired", "the lease has expired")
INVALID_LEASE: Final = Rejected("invalid_lease", "a lease lasts at least 1 ms")


@frozen
class Lease:
    """`holder` may report under `token` until just before `expires_ms`.

    A machine must never grant the same token twice: count attempts in the state.
    """

    holder: str
    token: int
    expires_ms: int

    @staticmethod
    def grant(holder: str, token: int, at_ms: int, lease_ms: int) -> "Lease | Rejected":
        """A lease that ends `lease_ms` after `at_ms`, or a rejection if `lease_ms` is under 1."""
        if lease_ms < 1:
            return INVALID_LEASE
        return Lease(holder, token, min(at_ms + lease_ms, MAX_INT))

    def expired(self, at_ms: int) -> bool:
        """Whether it has ended by that time."""
        return at_ms >= self.expires_ms

    def refusal(self, token: int, at_ms: int | None = None) -> Rejected | None:
        """Why `token` may not act, if it may not. Without `at_ms`, expiry is overlooked."""
        if token != self.token:
            return STALE_TOKEN
        if at_ms is not None and self.expired(at_ms):
            return LEASE_EXPIRED
        return None

    def renew(self, token: int, at_ms: int, lease_ms: int) -> "Lease | Rejected":
        """The lease extended from `at_ms`. A clock that has gone back never shortens it."""
        renewed = self.refusal(token, at_ms) or Lease.grant(self.holder, token, at_ms, lease_ms)
        if isinstance(renewed, Lease) and renewed.expires_ms < self.expires_ms:
            return self
        return renewed
