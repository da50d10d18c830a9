"""Your own fixtures and overrides go here.

safetygate's fixtures (safety_gate, safety_result, safety_client, safety_model) come from its plugin.
"""
