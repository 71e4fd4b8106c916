#include "embedding/row_index.h"

namespace duase {

RowIndex::RowIndex(const NetworkView& network, const ActiveSides& active, Executor& executor)
    : to_(network.to), active_(active), starts_(network.shape.times * (active[kLeft].size() + 1)) {
  const std::size_t rows = active[kLeft].size();
  executor.for_each(network.shape.times, [&](std::size_t task) {
    const auto time = static_cast<int>(task);
    std::size_t* const starts = &starts_[time * (rows + 1)];
    std::fill_n(starts, rows + 1, network.begin(network.shape.slice(0, time)));
    // Each edge marks its row's end, and the last mark stays: no branch depends on the edges.
    const int* const from = network.from;
    for (int layer = 0; layer < network.shape.layers; ++layer) {
      const std::size_t slice = network.shape.slice(layer, time);
      const std::size_t end = network.end(slice);
      active[kLeft].block_positions(layer).specialise([&](const auto& positions) {
#pragma GCC unroll 8
        for (std::size_t edge = network.begin(slice); edge < end; ++edge) {
          starts[positions[from[edge] - 1] + 1] = edge + 1;
        }
      });
    }
    for (std::size_t row = 0; row < rows; ++row) {
      starts[row + 1] = std::max(starts[row + 1], starts[row]);
    }
  });
}

std::vector<RowIndex::Window> RowIndex::windows(Range columns) const {
  const ActiveSet& set = active_[kRight];
  const auto receiver = [&](std::size_t column) {
    return static_cast<int>(set.ids[column] % set.nodes) + 1;
  };
  std::vector<Window> found;
  for (std::size_t column = columns.begin; column < columns.end;) {
    const int time = set.block(column);
    const std::size_t end = set.block_end(time);
    found.push_back({time, column > set.block_begin(time) ? receiver(column) : 0,
                     columns.end < end ? receiver(columns.end - 1) : 0});
    column = end;
  }
  return found;
}

}  // namespace duase
