"""Which items a sample holds."""

from hypothesis import given
from hypothesis import strategies as st

from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.option import Option
from safetygate.suites.selection import sample


@given(st.integers(1, 120), st.randoms())
def test_a_sample_keeps_each_slices_share_whatever_the_order_of_the_file(size, generator):
    items = [
        Item(
            n,
            "?",
            Kind.OPTION,
            (Option("A", "a"), Option("B", "b")),
            "AB"[n % 2],
            {"type": "rare" if n < 25 else "usual"},
        )
        for n in range(100)
    ]
    picked = sample(items, size)
    assert len(picked) == min(size, 100)
    assert abs(sum(item.id < 25 for item in picked) - len(picked) / 4) <= 1
    assert {item.id for item in sample(generator.sample(items, 100), size)} == {item.id for item in picked}
