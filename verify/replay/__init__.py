"""Re-checking a JSON report, believing only the claim files in it."""
