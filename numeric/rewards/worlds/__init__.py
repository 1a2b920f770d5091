"""Worlds: agents, their actions and the world utility, and the ways to describe one."""
