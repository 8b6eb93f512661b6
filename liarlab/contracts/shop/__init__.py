"""Lesson 12's subject: a shop's HTTP API, its promises, and the shops that break them."""
