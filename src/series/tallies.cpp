#include "series/tallies.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace duase {
namespace {

// Calls visit(time, edge) for the edges of one layer in some periods.
template <typename Visit>
void for_layer_edges(const NetworkView& network, int layer, std::size_t begin, std::size_t end,
                     const Visit& visit) {
  for (auto time = static_cast<int>(begin); time < static_cast<int>(end); ++time) {
    const std::size_t slice = network.shape.slice(layer, time);
    const std::size_t last = network.end(slice);
    for (std::size_t edge = network.begin(slice); edge < last; ++edge) visit(time, edge);
  }
}

std::size_t times_per_task(const NetworkView& network) {
  return 1 + kEdgesPerTask * network.shape.slices() / (network.edges() + 1);
}

int side_size(const NetworkView& network, bool of_senders) {
  return of_senders ? network.shape.senders : network.shape.receivers;
}

}  // namespace

Matrix slice_sums(const NetworkView& network, Executor& executor) {
  Matrix sums(static_cast<int>(network.shape.slices()), 2);
  executor.for_ranges(
      sums.rows(), times_per_task(network), [&](std::size_t begin, std::size_t end) {
        for (auto slice = static_cast<int>(begin); slice < static_cast<int>(end); ++slice) {
          double total = 0;
          double squares = 0;
          const std::size_t last = network.end(slice);
          for (std::size_t edge = network.begin(slice); edge < last; ++edge) {
            total += std::abs(network.weight(edge));
            squares += network.weight(edge) * network.weight(edge);
          }
          sums(slice, 0) = total;
          sums(slice, 1) = squares;
        }
      });
  return sums;
}

std::vector<Busy> busy_nodes(const NetworkView& network, bool as_sender, int least,
                             Executor& executor) {
  const int* ends = as_sender ? network.from : network.to;
  const int count = side_size(network, as_sender);
  std::vector<Busy> busy;
  std::vector<int> in_all(count);
  std::vector<int> in_layer(count);
  std::vector<int> seen;
  for (int layer = 0; layer < network.shape.layers; ++layer) {
    executor.poll();
    for_layer_edges(network, layer, 0, network.shape.times, [&](int, std::size_t edge) {
      if (in_layer[ends[edge] - 1]++ == 0) seen.push_back(ends[edge] - 1);
    });
    for (const int node : seen) {
      const int edges = std::exchange(in_layer[node], 0);
      if (network.shape.layers > 1 && edges >= least) busy.push_back({node, layer, edges});
      in_all[node] += edges;
    }
    seen.clear();
  }
  for (int node = 0; node < count; ++node) {
    if (in_all[node] >= least) busy.push_back({node, -1, in_all[node]});
  }
  return busy;
}

Matrix node_weights(const NetworkView& network, const Followed& followed, Executor& executor) {
  const int* ends = followed.as_sender ? network.from : network.to;
  const auto columns = static_cast<int>(followed.nodes.size());
  // The last row takes the edges of all other nodes.
  Matrix weights(columns + 1, network.shape.times);
  std::vector<int> in_all(side_size(network, followed.as_sender), columns);
  std::vector<int> in_layer = in_all;
  for (int column = 0; column < columns; ++column) {
    if (followed.layers[column] < 0) in_all[followed.nodes[column]] = column;
  }
  int first = 0;
  for (int layer = 0; layer < network.shape.layers; ++layer) {
    int last = first;
    for (; last < columns && followed.layers[last] == layer; ++last) {
      in_layer[followed.nodes[last]] = last;
    }
    const auto tally = [&](std::size_t begin, std::size_t end) {
      for_layer_edges(network, layer, begin, end, [&](int time, std::size_t edge) {
        weights(in_all[ends[edge] - 1], time) += std::abs(network.weight(edge));
        if (last > first) weights(in_layer[ends[edge] - 1], time) += std::abs(network.weight(edge));
      });
    };
    executor.for_ranges(network.shape.times, times_per_task(network), tally);
    for (; first < last; ++first) in_layer[followed.nodes[first]] = columns;
  }
  return transposed(weights).resized(network.shape.times, columns);
}

Matrix node_places(const NetworkView& network, bool as_sender, const std::vector<int>& nodes,
                   const Positions& basis, Executor& executor) {
  const int* ends = as_sender ? network.from : network.to;
  const int* partners = as_sender ? network.to : network.from;
  const auto count = static_cast<int>(nodes.size());
  std::vector<int> column_of(side_size(network, as_sender), -1);
  for (int column = 0; column < count; ++column) column_of[nodes[column]] = column;
  Matrix places(count * basis.d, network.shape.times);
  // A partner's row of the basis in the layer at hand, or -1.
  std::vector<int> row_of(side_size(network, !as_sender), -1);
  for (int layer = 0; layer < network.shape.layers; ++layer) {
    const std::size_t first = basis.begin(layer);
    const std::size_t last = basis.end(layer);
    for (std::size_t row = first; row < last; ++row) {
      row_of[basis.node(row)] = static_cast<int>(row - first);
    }
    const double* values = basis.values + first;
    const std::size_t stride = basis.rows();
    const auto tally = [&](std::size_t begin, std::size_t end) {
      for_layer_edges(network, layer, begin, end, [&](int time, std::size_t edge) {
        const int column = column_of[ends[edge] - 1];
        if (column < 0 || row_of[partners[edge] - 1] < 0) return;
        const double* row = values + row_of[partners[edge] - 1];
        const double weight = network.weight(edge);
        for (int axis = 0; axis < basis.d; ++axis) {
          places(column + count * axis, time) += weight * row[stride * axis];
        }
      });
    };
    executor.for_ranges(network.shape.times, times_per_task(network), tally);
    for (std::size_t row = first; row < last; ++row) row_of[basis.node(row)] = -1;
  }
  return transposed(places);
}

Matrix block_weights(const NetworkView& network, const std::vector<int>& layers, int d,
                     const double* senders, const double* receivers, Executor& executor) {
  Matrix blocks(network.shape.times, d * d * static_cast<int>(layers.size()));
  const auto add_slices = [&](std::size_t begin, std::size_t end) {
    std::vector<double> row(d);
    std::vector<double> block(static_cast<std::size_t>(d) * d);
    for (auto time = static_cast<int>(begin); time < static_cast<int>(end); ++time) {
      int column = 0;
      for (const int layer : layers) {
        const std::size_t slice = network.shape.slice(layer, time);
        const std::size_t last = network.end(slice);
        for (std::size_t edge = network.begin(slice); edge < last; ++edge) {
          const double* receiver = receivers + static_cast<std::size_t>(d) * network.receiver(edge);
          const double weight = network.weight(edge);
          for (int j = 0; j < d; ++j) row[j] += weight * receiver[j];
          // A sender's edges are consecutive, and share one outer product.
          if (edge + 1 < last && network.from[edge + 1] == network.from[edge]) continue;
          const double* sender = senders + static_cast<std::size_t>(d) * network.sender(edge);
          for (int j = 0; j < d; ++j) {
            const double along = std::exchange(row[j], 0);
            for (int i = 0; i < d; ++i) block[i + d * j] += sender[i] * along;
          }
        }
        for (double& value : block) blocks(time, column++) = std::exchange(value, 0);
      }
    }
  };
  executor.for_ranges(network.shape.times, times_per_task(network), add_slices);
  return blocks;
}

}  // namespace duase
