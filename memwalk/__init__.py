"""Memwalk: a personal assistant that remembers your life."""
