"""Where the engines meet: verdicts, reports, the papers and the command line."""
