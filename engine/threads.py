"""Threads, for work that leaves Python: the network's runs and large array operations."""

import os
from concurrent.futures import ThreadPoolExecutor

MOST_THREADS = 4


def new_threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
