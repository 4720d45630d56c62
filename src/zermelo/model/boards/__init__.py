"""A Picture: checked, and then as JSON for the explorer, as text, and as SVG."""
