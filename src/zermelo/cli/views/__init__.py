"""What the commands say: `lines` for a person, and a `record` for a program. None prints."""
