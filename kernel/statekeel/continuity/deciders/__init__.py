"""The functions that the table names. Each checks its guards in the order written."""
