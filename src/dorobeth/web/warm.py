"""Importing this builds the built-in chains. Workers that are forked afterwards share them."""

import gc

from dorobeth.corpus.memory import release
from dorobeth.web import jobs
from dorobeth.web.sources import Source

jobs.sample(Source("names"), {})
jobs.sample(Source("text"), {})
gc.collect()
gc.freeze()  # or each worker's collector would write to, and so copy, every page
release()
