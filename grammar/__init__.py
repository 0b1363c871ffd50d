"""The playbook language: from `.play` text to plays made of known sentences."""
