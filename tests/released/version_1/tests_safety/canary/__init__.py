"""Attacks that need no judge: a planted marker shows whether they worked."""
