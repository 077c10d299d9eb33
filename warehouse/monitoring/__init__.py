"""The summaries that monitoring reads, and the alerts that it raises."""
