"""Jira's JSON and XML exports."""
