"""Everything that reads or writes our keys and the host's keys in Redis."""

from reviewchain.worker.store.store import Store
from reviewchain.worker.store.transaction import Result, Transaction

__all__ = ["Result", "Store", "Transaction"]
