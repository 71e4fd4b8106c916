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

// The nodes, by layer and then in all layers, that have `least` edges or more.
Tallied busy_nodes(const NetworkView& network, const int* ends, int count, int least,
                   Executor& executor) {
  Tallied busy;
  const auto offer = [&](int node, int layer, int edges) {
    if (edges < least) return;
    busy.nodes.push_back(node);
    busy.layers.push_back(layer);
    busy.edges.push_back(edges);
  };
  std::vector<int> in_all(count);
  std::vector<int> in_layer(count);
  std::vector<int> seen;
  for (int layer = 0; layer < network.shape.layers; ++layer) {
    executor.poll();
    for_layer_edges(network, layer, 0, network.shape.times, [&](int, std::size_t edge) {
      if (in_layer[ends[edge] - 1]++ == 0) seen.push_back(ends[edge] - 1);
    });
    for (const int node : seen) {
      if (network.shape.layers > 1) offer(node, layer, in_layer[node]);
      in_all[node] += std::exchange(in_layer[node], 0);
    }
    seen.clear();
  }
  for (int node = 0; node < count; ++node) offer(node, -1, in_all[node]);
  return busy;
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

Tallied node_weights(const NetworkView& network, bool as_sender, int least, std::size_t most,
                     Executor& executor) {
  const int* ends = as_sender ? network.from : network.to;
  const int count = as_sender ? network.shape.senders : network.shape.receivers;
  Tallied busy = busy_nodes(network, ends, count, least, executor);
  if (busy.nodes.size() > most) {
    // Ties are left out together, so that the order of the nodes does not matter.
    const auto cut = busy.edges.begin() + static_cast<std::ptrdiff_t>(most);
    std::nth_element(busy.edges.begin(), cut, busy.edges.end(), std::greater<>());
    busy = busy_nodes(network, ends, count, *cut + 1, executor);
  }
  const auto columns = static_cast<int>(busy.nodes.size());
  // The last column takes the edges of all other nodes.
  Matrix weights(columns + 1, network.shape.times);
  std::vector<int> in_all(count, columns);
  std::vector<int> in_layer(count, columns);
  for (int column = 0; column < columns; ++column) {
    if (busy.layers[column] < 0) in_all[busy.nodes[column]] = column;
  }
  int first = 0;
  for (int layer = 0; layer < network.shape.layers; ++layer) {
    int last = first;
    for (; last < columns && busy.layers[last] == layer; ++last) in_layer[busy.nodes[last]] = last;
    const auto tally = [&](std::size_t begin, std::size_t end) {
      for_layer_edges(network, layer, begin, end, [&](int time, std::size_t edge) {
        weights(in_all[ends[edge] - 1], time) += std::abs(network.weight(edge));
        if (last > first) weights(in_layer[ends[edge] - 1], time) += std::abs(network.weight(edge));
      });
    };
    executor.for_ranges(network.shape.times, times_per_task(network), tally);
    for (; first < last; ++first) in_layer[busy.nodes[first]] = columns;
  }
  busy.weights = Matrix(network.shape.times, columns);
  for (int column = 0; column < columns; ++column) {
    for (int time = 0; time < network.shape.times; ++time) {
      busy.weights(time, column) = weights(column, time);
    }
  }
  return busy;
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
