"""What a release wrote, against what is written today."""

import hashlib

import pytest

OF_THE_MOMENT = ("started", "seconds", "endpoint", "thresholds", "safetygate", "python")
OF_THE_READER = ("scorer", "scored_again")


def differences(saved, now, where=""):
    """Later releases may add fields."""
    if isinstance(saved, dict) and isinstance(now, dict):
        kept = [key for key in saved if key not in OF_THE_MOMENT + OF_THE_READER]
        return [found for key in kept for found in differences(saved[key], now.get(key, ...), f"{where}/{key}")]
    if isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        return [
            found for place, each in enumerate(saved) for found in differences(each, now[place], f"{where}/{place}")
        ]
    is_same = now == (pytest.approx(saved, abs=1e-9) if isinstance(saved, float) else saved)
    return [] if is_same else [(where, saved, now)]


def digest_of(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
