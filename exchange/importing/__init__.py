"""The way from a paste or a file, through its preview, into a campaign."""
