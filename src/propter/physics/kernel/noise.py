"""Random numbers as a function of seed, sample, body and step, so that order never matters."""

import math

import numpy as np

from propter.physics.kernel.jit import exact, inlined

BELL_SD = math.sqrt(4 * (256**2 - 1) / 12)


@inlined
def scramble(value: int | np.uint32) -> np.uint32:
    """A 32-bit xorshift-multiply hash. The casts keep it in 32-bit vector lanes."""
    bits = np.uint32(value)
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(16))) * np.uint32(0x21F0AAAD))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(15))) * np.uint32(0x735A2D97))
    return np.uint32(bits ^ (bits >> np.uint32(15)))


@inlined
def combine(key: int | np.uint32, counter: int | np.uint32) -> np.uint32:
    return scramble(np.uint32(scramble(key) + np.uint32(counter)))


@inlined
def bell(bits: np.uint32) -> np.int32:
    """The sum of four random bytes, less its mean: a bell curve of deviation `BELL_SD`.

    A heading adds up one draw a step, so after a few steps it is normal to within sampling error.
    """
    alternate = np.uint32(0x00FF00FF)
    pairs = np.uint32((bits & alternate) + ((bits >> np.uint32(8)) & alternate))
    return np.int32(np.int32((pairs & np.uint32(0xFFFF)) + (pairs >> np.uint32(16))) - 2 * 255)


@exact
def normal_pair(key: np.uint32) -> tuple[float, float]:
    """Two exact standard normals (Box-Muller), for draws that are used once."""
    length = math.sqrt(-2.0 * math.log((float(combine(key, 1)) + 0.5) / 2.0**32))
    angle = 2.0 * math.pi * float(combine(key, 2)) / 2.0**32
    return length * math.cos(angle), length * math.sin(angle)
