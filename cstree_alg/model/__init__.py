"""Frozen values: variables, contexts, statements, trees and targets."""
