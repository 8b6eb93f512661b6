"""Processes and transports: raw frames in, raw frames out."""
