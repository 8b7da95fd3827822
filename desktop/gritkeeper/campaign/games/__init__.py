"""The games that ship as data, of which a campaign gets its own copies."""
