"""From a query to rankings of records, for the kernel to pack. Start reading at `index`."""
