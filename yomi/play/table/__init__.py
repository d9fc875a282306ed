"""A live fight of two. Start at `table.Table`."""
