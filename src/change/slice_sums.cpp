#include "change/slice_sums.h"

#include <cmath>
#include <numeric>

namespace duase {

std::vector<double> slice_sizes(const Positions& positions, Executor& executor) {
  std::vector<double> sizes(positions.slices);
  executor.for_each(positions.slices, [&](std::size_t slice) {
    double squares = 0;
    for (int axis = 0; axis < positions.d; ++axis) {
      const double* first = positions.column(axis) + positions.begin(slice);
      squares =
          std::inner_product(first, positions.column(axis) + positions.end(slice), first, squares);
    }
    sizes[slice] = std::sqrt(squares / static_cast<double>(positions.nodes));
  });
  return sizes;
}

void add_squares(const Positions& positions, Executor& executor, double* by_node,
                 double* by_slice) {
  executor.for_each(positions.d, [&](std::size_t axis) {
    double* sums = by_node + positions.nodes * axis;
    const double* column = positions.column(axis);
    for (std::size_t slice = 0; slice < positions.slices; ++slice) {
      double total = 0;
      for (std::size_t row = positions.begin(slice), end = positions.end(slice); row < end; ++row) {
        const double square = column[row] * column[row];
        sums[positions.node(row)] += square;
        total += square;
      }
      by_slice[slice + positions.slices * axis] += total;
    }
  });
}

void combine_slices(const Positions& positions, const double* weights, Executor& executor,
                    double* combined) {
  executor.for_each(positions.d, [&](std::size_t axis) {
    double* sums = combined + positions.nodes * axis;
    const double* column = positions.column(axis);
    for (std::size_t slice = 0; slice < positions.slices; ++slice) {
      const double weight = weights[slice];
      if (weight == 0) continue;
      for (std::size_t row = positions.begin(slice), end = positions.end(slice); row < end; ++row) {
        sums[positions.node(row)] += weight * column[row];
      }
    }
  });
}

}  // namespace duase
