// The product with a tile of a dense matrix, in which the cells of a row share the work on it.
// A processor makes only two or three loads in a cycle, so the kernel is written to make few.
#pragma once

#include <array>
#include <cstdint>

#include "core/simd.h"
#include "svd/operator.h"

namespace duase {

// Cells of one row that are stored together.
struct Run {
  std::uint32_t row;
  std::uint32_t length;  // without any padding
};

// Cells come in groups. A run's last group is padded with cells of weight zero.
constexpr std::size_t kGroupCells = 8;
// The processor does not fetch cells far enough ahead by itself. Their arrays need this much room
// after the last.
constexpr std::size_t kCellsAhead = 256;

// Where weights are not stored, row r has those of a last group with r + 1 cells.
alignas(64) inline constexpr auto kLastWeights = [] {
  std::array<std::array<double, kGroupCells>, kGroupCells> weights{};
  for (std::size_t row = 0; row < kGroupCells; ++row) {
    for (std::size_t cell = 0; cell <= row; ++cell) weights[row][cell] = 1;
  }
  return weights;
}();

// Calls visit(cell, column, weight) for the cells of a group, whose weights start on a cache line.
template <int kLanes, bool kWeighted, typename Visit>
DUASE_INLINE inline void visit_group(const std::uint16_t* columns, const double* weights,
                                     const Visit& visit) {
  constexpr std::size_t kPerWord = 4;
  constexpr bool kFirstIsLow = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
  std::uint64_t word = 0;
  Vector<kLanes> some_weights = {};
#pragma GCC unroll 8
  for (std::size_t cell = 0; cell < kGroupCells; ++cell) {
    const std::size_t place = cell % kPerWord;
    if (place == 0) std::memcpy(&word, columns + cell, sizeof word);
    // Were it not volatile, the compiler would load each weight on its own.
    if (kWeighted && cell % kLanes == 0) {
      some_weights = *reinterpret_cast<const volatile Vector<kLanes>*>(weights + cell);
    }
    visit(cell, word >> 16 * (kFirstIsLow ? place : kPerWord - 1 - place) & UINT16_MAX,
          kWeighted ? some_weights[cell % kLanes] : 1.0);
  }
}

// Rows and columns count from the tile's corner, and a column is held as its place in a panel:
// times the lanes. Adds to `y`. `weights` is read only if kWeighted.
template <int kLanes, Side kOnto, bool kWeighted>
DUASE_INLINE inline void multiply_runs(const Run* run, const Run* end, const std::uint16_t* columns,
                                       const double* weights, const double* x, double* y) {
  for (; run < end; ++run) {
    const std::size_t row = std::size_t{kLanes} * run->row;
    Vector<kLanes> sums[kGroupCells] = {};
    Vector<kLanes> source;
    if constexpr (kOnto == kRight) load(source, x + row);
    const auto multiply = [&](std::size_t cell, std::size_t column, double weight) DUASE_INLINE {
      if constexpr (kOnto == kLeft) {
        load(source, x + column);
        sums[cell] += weight * source;
      } else {
        add_to(y + column, weight * source);
      }
    };
    const auto next_group = [&]() DUASE_INLINE {
      __builtin_prefetch(columns + kCellsAhead);
      columns += kGroupCells;
      if constexpr (kWeighted) {
        __builtin_prefetch(weights + kCellsAhead);
        weights += kGroupCells;
      }
    };
    const std::size_t last_cell = run->length - 1;
    for (std::size_t group = 0; group < last_cell / kGroupCells; ++group) {
      visit_group<kLanes, kWeighted>(columns, weights, multiply);
      next_group();
    }
    visit_group<kLanes, true>(
        columns, kWeighted ? weights : kLastWeights[last_cell % kGroupCells].data(), multiply);
    next_group();
    if constexpr (kOnto == kLeft) {
      add_to(y + row, ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
                          ((sums[4] + sums[5]) + (sums[6] + sums[7])));
    }
  }
}

}  // namespace duase
