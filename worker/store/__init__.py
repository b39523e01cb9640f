"""The only door to Redis."""

from reviewchain.worker.store.store import Store
from reviewchain.worker.store.transaction import Command, Host, Records, Result, Transaction

__all__ = ["Command", "Host", "Records", "Result", "Store", "Transaction"]
