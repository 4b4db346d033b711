"""MurmurHash3 in plain Python. It stands in for the mmh3 package, which is written in C.

The sandbox and the site import it under the name `mmh3`. It has that package's four hash functions.
"""

import struct
from operator import index

Key = str | bytes | bytearray | memoryview
_MASK_32, _MASK_64 = 2**32 - 1, 2**64 - 1

# A 128-bit hash keeps two lanes of 64 bits (x64), or four of 32 bits (x86). Each lane has the
# factor and the rotation for its word of a block, and then its own rotation and addend.
_X64_LANES = (0x87C37B91114253D5, 31, 27, 0x52DCE729), (0x4CF5AD432745937F, 33, 31, 0x38495AB5)
_X86_LANES = (
    (0x239B961B, 15, 19, 0x561CCD1B),
    (0xAB0E9789, 16, 17, 0x0BCAA747),
    (0x38B34AE5, 17, 15, 0x96CD1C35),
    (0xA1E38B93, 18, 13, 0x32AC3B17),
)


def hash(key: Key, seed: int = 0, signed: bool = True) -> int:
    """Return the 32-bit hash."""
    data, state = _bytes_of(key), _checked(seed)
    for n, (word,) in enumerate(struct.iter_unpack("<I", data + bytes(-len(data) % 4))):
        state ^= _rotated(word * 0xCC9E2D51 & _MASK_32, 15, 32) * 0x1B873593 & _MASK_32
        if n < len(data) // 4:
            state = (_rotated(state, 13, 32) * 5 + 0xE6546B64) & _MASK_32
    state = _mix_32(state ^ len(data))
    return state - 2**32 if signed and state >= 2**31 else state


def hash_bytes(key: Key, seed: int = 0, x64arch: bool = True) -> bytes:
    """Return the 128-bit hash as 16 bytes."""
    lanes, layout, mix = (_X64_LANES, "<2Q", _mix_64) if x64arch else (_X86_LANES, "<4I", _mix_32)
    data, state, bits = _bytes_of(key), [_checked(seed)] * len(lanes), 128 // len(lanes)
    mask = 2**bits - 1
    for block, words in enumerate(struct.iter_unpack(layout, data + bytes(-len(data) % 16))):
        for n, (factor, word_rotation, rotation, addend) in enumerate(lanes):
            following = (n + 1) % len(lanes)
            word = _rotated(words[n] * factor & mask, word_rotation, bits)
            state[n] ^= word * lanes[following][0] & mask
            if block < len(data) // 16:
                summed = _rotated(state[n], rotation, bits) + state[following]
                state[n] = (summed * 5 + addend) & mask
    state = _summed([lane ^ len(data) for lane in state], mask)
    return struct.pack(layout, *_summed(list(map(mix, state)), mask))


def hash64(key: Key, seed: int = 0, x64arch: bool = True, signed: bool = True) -> tuple[int, ...]:
    """Return the 128-bit hash as two numbers."""
    return struct.unpack("<2q" if signed else "<2Q", hash_bytes(key, seed, x64arch))


def hash128(key: Key, seed: int = 0, x64arch: bool = True, signed: bool = False) -> int:
    """Return the 128-bit hash as one number."""
    return int.from_bytes(hash_bytes(key, seed, x64arch), "little", signed=signed)


def _bytes_of(key: Key) -> bytes:
    if not isinstance(key, Key):
        raise TypeError(f"mmh3 hashes text or bytes, not {type(key).__name__}")
    return key.encode() if isinstance(key, str) else bytes(key)


def _checked(seed: int) -> int:
    if not 0 <= index(seed) <= _MASK_32:
        raise ValueError("seed is out of range")
    return seed


def _rotated(word: int, by: int, bits: int) -> int:
    return (word << by | word >> (bits - by)) & ((1 << bits) - 1)


def _summed(lanes: list[int], mask: int) -> list[int]:
    """Add every lane to the first, and then the first to each of the others."""
    first = sum(lanes) & mask
    return [first, *((lane + first) & mask for lane in lanes[1:])]


def _mix_32(word: int) -> int:
    word = (word ^ word >> 16) * 0x85EBCA6B & _MASK_32
    word = (word ^ word >> 13) * 0xC2B2AE35 & _MASK_32
    return word ^ word >> 16


def _mix_64(word: int) -> int:
    word = (word ^ word >> 33) * 0xFF51AFD7ED558CCD & _MASK_64
    word = (word ^ word >> 33) * 0xC4CEB9FE1A85EC53 & _MASK_64
    return word ^ word >> 33
