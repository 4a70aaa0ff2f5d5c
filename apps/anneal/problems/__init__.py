"""Problems in their own terms, and their files."""
