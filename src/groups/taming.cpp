#include "groups/taming.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/buffer.h"
#include "network/ranks.h"

namespace duase {
namespace {

constexpr int kOutlierPasses = 2;

using Loops = std::vector<std::pair<int, double>>;

// `totals` has a zero for each node, before and after.
Loops mean_loops(const NetworkView& network, std::size_t slice, double others, double least,
                 std::vector<double>& totals) {
  const std::size_t end = network.end(slice);
  for (std::size_t edge = network.begin(slice); edge < end; ++edge) {
    if (network.from[edge] == network.to[edge]) continue;
    totals[network.sender(edge)] += network.weight(edge) / 2;
    totals[network.receiver(edge)] += network.weight(edge) / 2;
  }
  Loops loops;
  for (std::size_t edge = network.begin(slice); edge < end; ++edge) {
    for (const int node : {network.from[edge], network.to[edge]}) {
      const double total = std::exchange(totals[node - 1], 0);
      if (std::abs(total) > least * others) loops.emplace_back(node, total / others);
    }
  }
  std::sort(loops.begin(), loops.end());
  return loops;
}

}  // namespace

Activity modest_activity(const NetworkView& network, double cell_share, Executor& executor) {
  const double unit = std::max(median_size(network) / network.largest_weight,
                               std::numeric_limits<double>::epsilon());
  const Buffer<double> sizes(network.edges());
  executor.for_ranges(network.edges(), kEdgesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t edge = begin; edge < end; ++edge) {
      sizes[edge] = std::abs(network.weight(edge)) / network.largest_weight;
    }
  });
  NetworkView modest = network;
  modest.weights = sizes.data();
  for (int pass = 0; pass < kOutlierPasses; ++pass) {
    const NodeTotals totals = node_totals(modest, executor);
    executor.for_ranges(network.edges(), kEdgesPerTask, [&](std::size_t begin, std::size_t end) {
      for (std::size_t edge = begin; edge < end; ++edge) {
        const double quieter =
            std::min(totals.sent[network.sender(edge)], totals.received[network.receiver(edge)]);
        sizes[edge] = std::min(sizes[edge], std::max(cell_share * (quieter - sizes[edge]), unit));
      }
    });
  }
  return {unit, node_totals(modest, executor), slice_totals(modest, true, executor).weights};
}

void tame_by_activity(const NetworkView& network, const Activity& expected, Executor& executor,
                      double* weights) {
  const bool has_signs = std::any_of(network.weights, network.weights + network.edges(),
                                     [](double weight) { return weight > 0; });
  for_edge_ranges(network, executor, [&](std::size_t slice, std::size_t begin, std::size_t end) {
    for (std::size_t edge = begin; edge < end; ++edge) {
      const double usual = 1 + expected.nodes.sent[network.sender(edge)] *
                                   expected.nodes.received[network.receiver(edge)] *
                                   expected.slices[slice] / expected.unit;
      const double size = std::abs(network.weight(edge)) / network.largest_weight / expected.unit;
      const double tamed = std::max(std::log1p(size) * usual / std::log(1 + usual),
                                    std::numeric_limits<double>::min());
      weights[edge] = has_signs ? std::copysign(tamed, network.weight(edge)) : tamed;
    }
  });
}

Network with_mean_loops(const NetworkView& network, const std::vector<double>& others, double least,
                        Executor& executor) {
  const Shape& shape = network.shape;
  std::vector<double> totals(shape.senders);
  std::vector<Loops> loops(shape.slices());
  std::size_t count = network.edges();
  for (std::size_t slice = 0; slice < loops.size(); ++slice) {
    executor.poll();
    loops[slice] = mean_loops(network, slice, others[slice / shape.layers], least, totals);
    count += loops[slice].size();
  }
  Network filled{shape, {0}, {}, {}, {}};
  const auto reserve = [&](auto& field) {
    field.reserve(count);
    prefer_large_pages(field.data(), count * sizeof(field[0]));
  };
  reserve(filled.from);
  reserve(filled.to);
  reserve(filled.weights);
  const auto add = [&](int from, int to, double weight) {
    filled.from.push_back(from);
    filled.to.push_back(to);
    filled.weights.push_back(weight);
  };
  for (std::size_t slice = 0; slice < loops.size(); ++slice) {
    executor.poll();
    auto loop = loops[slice].begin();
    const auto add_loops_before = [&](std::pair<int, int> cell) {
      for (; loop != loops[slice].end() && std::pair(loop->first, loop->first) <= cell; ++loop) {
        add(loop->first, loop->first, loop->second);
      }
    };
    for (std::size_t edge = network.begin(slice), end = network.end(slice); edge < end; ++edge) {
      add_loops_before({network.from[edge], network.to[edge]});
      if (network.from[edge] == network.to[edge]) continue;
      add(network.from[edge], network.to[edge], network.weight(edge));
    }
    add_loops_before({shape.senders, shape.senders});
    filled.offsets.push_back(static_cast<double>(filled.from.size()));
  }
  return filled;
}

}  // namespace duase
