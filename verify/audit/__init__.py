"""The audit of the bundled papers."""
