"""Causes among numbers, which are contrasted with their plausible values and not with every one."""
