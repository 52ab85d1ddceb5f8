"""Moves runs to the person who was really measured."""
