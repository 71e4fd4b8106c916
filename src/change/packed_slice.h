#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "core/simd.h"
#include "embedding/positions.h"
#include "linalg/row_batch.h"
#include "network/presence.h"

namespace duase {

class RowStore;

// The stored rows of one slice, each contiguous and padded with zeros. In real networks most
// nodes are inactive in most slices, and comparisons then skip them 64 at a time.
class PackedSlice {
 public:
  static constexpr std::size_t kWordBits = 64;

  // 64 consecutive nodes.
  struct Word {
    std::uint64_t active = 0;  // a bit for each node with a row
    std::uint64_t present = ~std::uint64_t{0};
    const double* rows = nullptr;

    // The row of an active node, which is given as its bit.
    DUASE_INLINE const double* row(std::uint64_t bit, std::size_t width) const {
      return rows + width * __builtin_popcountll(active & (bit - 1));
    }
  };

  PackedSlice() = default;
  // Holds scale * Y_slice * basis. `basis` has the store's columns; null means the identity.
  PackedSlice(const Positions& positions, std::size_t slice, double scale, const double* basis,
              RowStore& store);

  // Leaves the nodes that are absent from this slice out of every comparison.
  void mark_present(const Presence& presence, std::size_t slice);
  // The mean row of the nodes that are present; zero if there are none.
  std::vector<double> centre(std::size_t width) const;
  // How many nodes are present in both, once both have been marked.
  std::size_t count_shared(const PackedSlice& other) const;

  const std::vector<Word>& words() const { return words_; }
  const double* zero_row() const { return zero_row_; }
  // Of any node, active or not.
  const double* row(std::size_t node, std::size_t width) const {
    const Word& word = words_[node / kWordBits];
    const std::uint64_t bit = std::uint64_t{1} << (node % kWordBits);
    return (word.active & bit) != 0 ? word.row(bit, width) : zero_row_;
  }

 private:
  std::vector<Word> words_;
  const double* zero_row_ = nullptr;
};

// Room for the rows of all slices. One large array costs far fewer page faults than one for each.
class RowStore {
 public:
  RowStore(const Positions& positions, std::size_t columns)
      : columns_(columns),
        width_(padded_width(columns)),
        values_(width_ * (positions.rows() + positions.slices)) {}

  std::size_t columns() const { return columns_; }
  // The length of a row with its padding.
  std::size_t width() const { return width_; }
  // May be called from any thread.
  double* take(std::size_t rows) { return &values_[width_ * taken_.fetch_add(rows)]; }

 private:
  std::size_t columns_;
  std::size_t width_;
  Buffer<double> values_;
  std::atomic<std::size_t> taken_{0};
};

}  // namespace duase
