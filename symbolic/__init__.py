"""The claim language and its symbolic reading. Never imports `numeric` or `verify`."""
