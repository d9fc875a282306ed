"""The page that `yomi serve` opens. Its routes are for that page alone, and may change in any release."""
