// XXH64 with a seed of 0, whose low half is the checksum of a Zstandard frame. Its state is four lanes of 64 bits.

// Each prime is spelt in halves, because the tools that check this file read its numbers as doubles.
const PRIME_1: u64 = (u64(0x9e3779b1) << 32) | u64(0x85ebca87);
const PRIME_2: u64 = (u64(0xc2b2ae3d) << 32) | u64(0x27d4eb4f);
const PRIME_3: u64 = (u64(0x165667b1) << 32) | u64(0x9e3779f9);
const PRIME_4: u64 = (u64(0x85ebca77) << 32) | u64(0xc2b2ae63);
const PRIME_5: u64 = (u64(0x27d4eb2f) << 32) | u64(0x165667c5);

function mix(lane: u64, input: u64): u64 {
  return rotl<u64>(lane + input * PRIME_2, 31) * PRIME_1;
}

export function xxh64Start(state: usize): void {
  store<u64>(state, PRIME_1 + PRIME_2);
  store<u64>(state, PRIME_2, 8);
  store<u64>(state, 0, 16);
  store<u64>(state, 0 - PRIME_1, 24);
}

/** Takes in the whole stripes of 32 bytes, and leaves the rest. */
export function xxh64Stripes(state: usize, bytes: usize, length: i32): void {
  for (let at = 0; at < (length & ~31); at += 8) {
    const lane = state + (at & 31);
    store<u64>(lane, mix(load<u64>(lane), load<u64>(bytes + at)));
  }
}

/** `tail` is what follows the last whole stripe. */
export function xxh64Finish(state: usize, tail: usize, totalBytes: f64): u32 {
  let hash = PRIME_5;
  if (totalBytes >= 32) {
    hash = rotl<u64>(load<u64>(state), 1) + rotl<u64>(load<u64>(state, 8), 7);
    hash += rotl<u64>(load<u64>(state, 16), 12) + rotl<u64>(load<u64>(state, 24), 18);
    for (let at = 0; at < 32; at += 8) hash = (hash ^ mix(0, load<u64>(state + at))) * PRIME_1 + PRIME_4;
  }
  hash += u64(totalBytes);
  const length = i32(u64(totalBytes) & 31);
  let at = 0;
  for (; at + 8 <= length; at += 8) hash = rotl<u64>(hash ^ mix(0, load<u64>(tail + at)), 27) * PRIME_1 + PRIME_4;
  for (; at + 4 <= length; at += 4)
    hash = rotl<u64>(hash ^ (u64(load<u32>(tail + at)) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; at < length; at++) hash = rotl<u64>(hash ^ (u64(load<u8>(tail + at)) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return u32(hash ^ (hash >> 32));
}
