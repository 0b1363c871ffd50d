"""Pages that are one file each: templates, styles and scripts are in `web/`."""
