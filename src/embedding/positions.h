#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/executor.h"

namespace duase {

// The left or the right positions of a fit. A node has a row in a slice only if it has an edge
// there, and is otherwise at the origin. Rows are sorted by slice and node. The arrays are
// borrowed.
struct Positions {
  std::size_t nodes = 0;
  int d = 0;
  std::size_t slices = 0;
  const double* offsets = nullptr;  // slices + 1 of them, as in NetworkView
  const int* row_nodes = nullptr;   // counted from 1, as in R
  const double* values = nullptr;   // rows x d, by columns

  std::size_t begin(std::size_t slice) const { return static_cast<std::size_t>(offsets[slice]); }
  std::size_t end(std::size_t slice) const { return begin(slice + 1); }
  std::size_t rows() const { return begin(slices); }
  // Counted from 0.
  std::size_t node(std::size_t row) const { return row_nodes[row] - 1; }
  const double* column(std::size_t axis) const { return values + rows() * axis; }

  // A node's row in a slice, or rows() if it has none.
  std::size_t find(int node, std::size_t slice) const {
    const int* const last = row_nodes + end(slice);
    const int* const found = std::lower_bound(row_nodes + begin(slice), last, node + 1);
    return found != last && *found == node + 1 ? found - row_nodes : rows();
  }
};

// Whether arrays of `rows` rows keep every promise of Positions.
bool is_intact(const Positions& positions, std::size_t rows);

// Fills a chosen nodes x d x chosen slices array, which is zero at first. The nodes are distinct.
void fill_array(const Positions& positions, const std::vector<int>& nodes,
                const std::vector<int>& slices, Executor& executor, double* array);

}  // namespace duase
