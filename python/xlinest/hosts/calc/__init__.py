"""LibreOffice Calc."""

SERVICE = "org.xlinest.Functions"
"""An .ods file stores each call under this name, so it can never change."""

CALL_PREFIX = f"{SERVICE.upper()}."
"""What files and Calc's programming interface put before the name of a function that Calc has recognized."""

PICKLE_PROTOCOL = 4
"""Calc's Python may be older than ours and has no xlinest, so the pipe carries built-in types alone."""
