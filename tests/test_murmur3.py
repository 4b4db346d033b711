"""The plain Python MurmurHash3 agrees with the mmh3 package."""

import mmh3
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrviz.runners.sandbox import murmur3

SEEDS = st.integers(0, 2**32 - 1)


@pytest.mark.parametrize("length", range(50))
def test_every_length_of_a_last_block(length):
    data = bytes(range(200, 200 + length))
    assert murmur3.hash(data) == mmh3.hash(data)
    assert murmur3.hash_bytes(data) == mmh3.hash_bytes(data)
    assert murmur3.hash_bytes(data, 7, False) == mmh3.hash_bytes(data, 7, False)


@given(st.text() | st.binary(), SEEDS, st.booleans(), st.booleans())
def test_every_function_with_its_options(key, seed, x64arch, signed):
    assert murmur3.hash(key, seed, signed) == mmh3.hash(key, seed, signed)
    options = {"seed": seed, "x64arch": x64arch, "signed": signed}
    assert murmur3.hash64(key, **options) == mmh3.hash64(key, **options)
    assert murmur3.hash128(key, **options) == mmh3.hash128(key, **options)
    assert (murmur3.hash64(key), murmur3.hash128(key)) == (mmh3.hash64(key), mmh3.hash128(key))


@pytest.mark.parametrize(
    ("arguments", "error"), [((5,), TypeError), (("a", -1), ValueError), (("a", 0.5), TypeError)]
)
def test_the_same_mistakes_are_refused(arguments, error):
    for module in (mmh3, murmur3):
        with pytest.raises(error):
            module.hash(*arguments)
