"""The parallel protocol, as state machines that take messages and return messages."""
