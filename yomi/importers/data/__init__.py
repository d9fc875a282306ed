"""Creatures and characters in JSON, YAML, TOML and XML, with a module for each program that saves them."""
