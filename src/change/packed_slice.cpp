#include "change/packed_slice.h"

#include <algorithm>

namespace duase {

PackedSlice::PackedSlice(const Positions& positions, std::size_t slice, double scale,
                         const double* basis, RowStore& store)
    : words_(divide_up(positions.nodes, kWordBits)) {
  const std::size_t rows = 1 + positions.end(slice) - positions.begin(slice);
  const std::size_t width = store.width();
  const std::size_t d = positions.d;
  double* row = store.take(rows);
  std::fill_n(row, width * rows, 0.0);
  zero_row_ = row;

  for (std::size_t stored = positions.begin(slice); stored < positions.end(slice); ++stored) {
    row += width;
    Word& word = words_[positions.node(stored) / kWordBits];
    if (word.active == 0) word.rows = row;
    word.active |= std::uint64_t{1} << (positions.node(stored) % kWordBits);
    for (std::size_t axis = 0; axis < d; ++axis) {
      const double value = scale * positions.column(axis)[stored];
      if (basis == nullptr) {
        row[axis] = value;
        continue;
      }
      for (std::size_t column = 0; column < store.columns(); ++column) {
        row[column] += value * basis[axis + d * column];
      }
    }
  }
}

void PackedSlice::mark_present(const Presence& presence, std::size_t slice) {
  for (Word& word : words_) word.present = word.active;
  for (std::size_t node = 0; node < presence.nodes(); ++node) {
    if (presence.contains(node, static_cast<int>(slice))) {
      words_[node / kWordBits].present |= std::uint64_t{1} << (node % kWordBits);
    }
  }
}

std::vector<double> PackedSlice::centre(std::size_t width) const {
  std::vector<double> mean(width);
  const auto count = static_cast<double>(count_shared(*this));
  for (const Word& word : words_) {
    for (std::size_t index = 0; index < width * __builtin_popcountll(word.active); ++index) {
      mean[index % width] += word.rows[index] / count;
    }
  }
  return mean;
}

std::size_t PackedSlice::count_shared(const PackedSlice& other) const {
  std::size_t count = 0;
  for (std::size_t word = 0; word < words_.size(); ++word) {
    count += __builtin_popcountll(words_[word].present & other.words_[word].present);
  }
  return count;
}

}  // namespace duase
