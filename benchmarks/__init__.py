"""Measurements whose figures the docs give. Run each from the top of the checkout: python -m benchmarks.NAME"""
