"""Results as JSON, text, HTML, Markdown, LaTeX and scripts."""
