#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>

namespace duase {

// The bits that hold 0, ..., count - 1.
inline unsigned bits_for(std::size_t count) {
  unsigned bits = 0;
  while ((std::size_t{1} << bits) < count) ++bits;
  return bits;
}

// A stable sort of `count` items by keys of `key_bits` bits, from the lowest digit. The caller
// holds the items in a buffer, with a spare one: key(at) reads the first, move(at, place) copies an
// item to the spare, and swap() exchanges the two after each pass.
template <typename Key, typename Move, typename Swap>
void radix_sort(std::size_t count, unsigned key_bits, Key key, Move move, Swap swap) {
  if (key_bits == 0) return;
  // A digit's counters fit the fastest cache, and are not many more than the items.
  constexpr unsigned kMostDigitBits = 11;
  const unsigned most_bits = std::clamp(bits_for(count), 1U, kMostDigitBits);
  const unsigned passes = 1 + (key_bits - 1) / most_bits;
  const unsigned digit_bits = 1 + (key_bits - 1) / passes;
  const std::size_t mask = (std::size_t{1} << digit_bits) - 1;
  std::array<std::size_t, std::size_t{1} << kMostDigitBits> counters;
  std::size_t* const starts = counters.data();
  for (unsigned shift = 0; shift < key_bits; shift += digit_bits) {
    std::fill_n(starts, mask + 1, 0);
    for (std::size_t at = 0; at < count; ++at) ++starts[(key(at) >> shift) & mask];
    std::exclusive_scan(starts, starts + mask + 1, starts, std::size_t{0});
    for (std::size_t at = 0; at < count; ++at) move(at, starts[(key(at) >> shift) & mask]++);
    swap();
  }
}

}  // namespace duase
