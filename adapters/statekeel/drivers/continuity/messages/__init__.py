"""From the messages of any supported format to records. Start reading at `history`."""
