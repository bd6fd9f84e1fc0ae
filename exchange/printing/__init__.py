"""A sheet as it leaves the site: a PDF, a share link, a stat block, or its ledger as CSV."""
