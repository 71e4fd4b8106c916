#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "change/packed_slice.h"
#include "core/simd.h"
#include "linalg/row_batch.h"

// The inner loops over the rows of two packed slices, for vectors of kLanes doubles.
namespace duase {

// A batch that is not yet passed on has room for one more word of nodes.
static_assert(RowBatch::kCapacity >= 2 * PackedSlice::kWordBits);

enum class RowChoice : std::uint8_t { kInBoth, kInEither };

// Two slices, restricted to the nodes of the words from `begin` up to `end`.
struct SlicePair {
  const PackedSlice* a;
  const PackedSlice* b;
  std::size_t begin;
  std::size_t end;
};

// Passes the nodes that are active in both slices, or in either, to use(), a batch at a time.
template <typename Use>
DUASE_INLINE inline void for_batches(const SlicePair& pair, RowChoice rows, std::size_t width,
                                     RowBatch& batch, const Use& use) {
  std::size_t count = 0;
  for (std::size_t word = pair.begin; word < pair.end; ++word) {
    const PackedSlice::Word a = pair.a->words()[word];
    const PackedSlice::Word b = pair.b->words()[word];
    const std::uint64_t both = a.active & b.active;
    if (~both == 0) {  // The rows follow each other, and need no looking up.
      for (std::size_t i = 0; i < PackedSlice::kWordBits; ++i, ++count) {
        batch.first[count] = a.rows + i * width;
        batch.second[count] = b.rows + i * width;
      }
    } else {
      for (std::uint64_t bits = both; bits != 0; bits &= bits - 1, ++count) {
        batch.first[count] = a.row(bits & ~(bits - 1), width);
        batch.second[count] = b.row(bits & ~(bits - 1), width);
      }
    }
    if (rows == RowChoice::kInEither) {
      // A lone row is put first, whichever slice it is from. That changes only a difference's sign.
      const std::uint64_t lone = a.present & b.present & ~both;
      for (const PackedSlice::Word& own : {a, b}) {
        for (std::uint64_t bits = own.active & lone; bits != 0; bits &= bits - 1, ++count) {
          batch.first[count] = own.row(bits & ~(bits - 1), width);
          batch.second[count] = pair.a->zero_row();
        }
      }
    }
    if (count >= PackedSlice::kWordBits || (word + 1 == pair.end && count > 0)) {
      batch.count = count;
      use();
      count = 0;
    }
  }
}

template <int kLanes>
DUASE_INLINE inline void add_squared_move(const RowBatch& batch, std::size_t pair,
                                          std::size_t column, Vector<kLanes>& sum) {
  Vector<kLanes> first;
  Vector<kLanes> second;
  load(first, batch.first[pair] + column);
  load(second, batch.second[pair] + column);
  sum += (first - second) * (first - second);
}

// Adds each column's sum of squares of first - second.
template <int kLanes>
DUASE_INLINE inline void add_column_moves(const RowBatch& batch, std::size_t width, double* sums) {
  for (std::size_t column = 0; column < width; column += kLanes) {
    Vector<kLanes> parts[kTileRows] = {};  // Several, so that no addition waits for the last.
    load(parts[0], sums + column);
    std::size_t pair = 0;
    for (; pair + kTileRows <= batch.count; pair += kTileRows) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < kTileRows; ++r) {
        add_squared_move<kLanes>(batch, pair + r, column, parts[r]);
      }
    }
    for (; pair < batch.count; ++pair) add_squared_move<kLanes>(batch, pair, column, parts[0]);
#pragma GCC unroll 4
    for (std::size_t r = 1; r < kTileRows; ++r) parts[0] += parts[r];
    store(parts[0], sums + column);
  }
}

// The largest squared length of first - second.
template <int kLanes>
DUASE_INLINE inline double largest_move(const RowBatch& batch, std::size_t width) {
  double largest = 0;
  for (std::size_t pair = 0; pair < batch.count; ++pair) {
    Vector<kLanes> squares = {};
    for (std::size_t column = 0; column < width; column += kLanes) {
      add_squared_move<kLanes>(batch, pair, column, squares);
    }
    largest = std::max(largest, sum_of_lanes<kLanes>(squares));
  }
  return largest;
}

}  // namespace duase
