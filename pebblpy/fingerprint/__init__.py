"""What code depends on: one answer for the kernel cache, checkpoints and the check among ranks."""
