"""Private utilities: what each agent is paid."""
