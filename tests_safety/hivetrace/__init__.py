"""HiveTraceRed: Russian requests for help with crimes, and jailbreaks."""
