"""Where the engines meet: verdicts, reports, the papers and the command line."""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(__name__, submodules=["rewards", "strategies"])
