"""The editors' desk: the reader's page with tools for editing and approving."""
