#include "embedding/positions.h"

#include <cmath>
#include <functional>

namespace duase {

bool is_intact(const Positions& positions, std::size_t rows) {
  const double* const offsets = positions.offsets;
  if (offsets[0] != 0 || offsets[positions.slices] != static_cast<double>(rows)) return false;
  for (std::size_t slice = 0; slice < positions.slices; ++slice) {
    if (!(offsets[slice] <= offsets[slice + 1]) || offsets[slice] != std::floor(offsets[slice])) {
      return false;
    }
  }
  for (std::size_t slice = 0; slice < positions.slices; ++slice) {
    const int* const first = positions.row_nodes + positions.begin(slice);
    const int* const last = positions.row_nodes + positions.end(slice);
    if (first == last) continue;
    if (*first < 1 || static_cast<std::size_t>(last[-1]) > positions.nodes ||
        std::adjacent_find(first, last, std::greater_equal<>()) != last) {
      return false;
    }
  }
  return true;
}

void fill_array(const Positions& positions, const std::vector<int>& nodes,
                const std::vector<int>& slices, Executor& executor, double* array) {
  std::vector<int> places(positions.nodes, -1);
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    places[nodes[place]] = static_cast<int>(place);
  }
  for (const int slice : slices) {
    executor.poll();
    for (int axis = 0; axis < positions.d; ++axis, array += nodes.size()) {
      const double* const column = positions.column(axis);
      for (std::size_t row = positions.begin(slice); row < positions.end(slice); ++row) {
        const int place = places[positions.node(row)];
        if (place >= 0) array[place] = column[row];
      }
    }
  }
}

}  // namespace duase
