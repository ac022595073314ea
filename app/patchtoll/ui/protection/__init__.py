"""The Protection page."""
