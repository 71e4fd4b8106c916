#include "equality/comparison.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <limits>
#include <numeric>
#include <utility>

#include "core/error.h"

namespace duase {
namespace {

constexpr std::size_t kEdgesPerPoll = 1 << 16;
constexpr std::size_t kNodesPerTask = 64;

std::uint64_t sort_key(const CellIndex::Value& value) {
  return static_cast<std::uint64_t>(value.partner) << 32U | value.place;
}

// Adds up the values that share a key, and returns the new end.
CellIndex::Value* sort_and_merge(CellIndex::Value* first, CellIndex::Value* last) {
  if (first == last) return last;
  boost::sort::pdqsort_branchless(
      first, last, [](const auto& a, const auto& b) { return sort_key(a) < sort_key(b); });
  CellIndex::Value* kept = first;
  for (const CellIndex::Value* next = first + 1; next != last; ++next) {
    if (sort_key(*next) == sort_key(*kept)) {
      kept->weight += next->weight;
    } else {
      *++kept = *next;
    }
  }
  return kept + 1;
}

// Calls visit(edge, group, stratum) on every edge, in the order they are stored.
template <typename Visit>
void for_each_edge(const NetworkView& network, const Comparison& comparison, Executor& executor,
                   const Visit& visit) {
  for (int time = 0; time < network.shape.times; ++time) {
    for (int layer = 0; layer < network.shape.layers; ++layer) {
      const std::size_t slice = network.shape.slice(layer, time);
      const int group = comparison.over_times ? time : layer;
      const int stratum = comparison.over_times ? layer : time;
      for (std::size_t edge = network.begin(slice); edge < network.end(slice); ++edge) {
        if (edge % kEdgesPerPoll == 0) executor.poll();
        visit(edge, group, stratum);
      }
    }
  }
}

}  // namespace

CellIndex::CellIndex(const NetworkView& network, const Comparison& comparison, Executor& executor,
                     Merge merge)
    : comparison_(comparison),
      starts_(static_cast<std::size_t>(comparison.nodes) + 1),
      values_(network.edges()) {
  if (network.shape.slices() > std::numeric_limits<std::uint32_t>::max()) {
    throw Error("A test takes at most 4,294,967,295 slices. Use longer periods or fewer layers.");
  }
  const auto node_and_partner = [&](std::size_t edge) {
    const int from = network.sender(edge);
    const int to = network.receiver(edge);
    const bool turn = merge == Merge::kStrataAndDirections ? to < from : comparison.over_times;
    return turn ? std::pair(to, from) : std::pair(from, to);
  };
  for (std::size_t edge = 0; edge < network.edges(); ++edge) {
    ++starts_[node_and_partner(edge).first + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());

  ends_ = starts_;
  for_each_edge(network, comparison, executor, [&](std::size_t edge, int group, int stratum) {
    const auto [node, partner] = node_and_partner(edge);
    const std::uint32_t first_place = merge == Merge::kNothing ? stratum * groups() : 0;
    values_[ends_[node]++] = {partner, first_place + group, network.weight(edge)};
  });
  executor.for_ranges(comparison.nodes, kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t node = begin; node < end; ++node) {
      executor.poll();
      const Value* const last =
          sort_and_merge(values_.data() + starts_[node], values_.data() + ends_[node]);
      ends_[node] = last - values_.data();
    }
  });
}

Network mean_of_groups(const CellIndex& index, Executor& executor) {
  const Comparison& comparison = index.comparison();
  const auto for_each_mean = [&](const auto& visit) {
    for (int node = 0; node < comparison.nodes; ++node) {
      executor.poll();
      index.for_each_cell(node, [&](const CellIndex::Cell& cell) {
        double sum = 0;
        for (const auto* value = cell.begin; value != cell.end; ++value) sum += value->weight;
        if (sum != 0) visit(node, cell, sum / comparison.groups);
      });
    }
  };

  std::vector<std::size_t> next(static_cast<std::size_t>(comparison.strata) + 1);
  for_each_mean([&](int /*node*/, const CellIndex::Cell& cell, double /*mean*/) {
    ++next[cell.stratum + 1];
  });
  std::partial_sum(next.begin(), next.end(), next.begin());

  const std::size_t count = next.back();
  Network pooled{{comparison.nodes, comparison.partners, 1, comparison.strata},
                 std::vector<double>(next.begin(), next.end()),
                 std::vector<int>(count),
                 std::vector<int>(count),
                 std::vector<double>(count)};
  for_each_mean([&](int node, const CellIndex::Cell& cell, double mean) {
    const std::size_t edge = next[cell.stratum]++;
    pooled.from[edge] = node + 1;
    pooled.to[edge] = cell.partner + 1;
    pooled.weights[edge] = mean;
  });
  return pooled;
}

Network training_half(const NetworkView& network, const Comparison& comparison,
                      Executor& executor) {
  const int* const nodes = comparison.over_times ? network.to : network.from;
  const auto is_kept = [](int node) { return !is_held_out(node - 1); };
  // Every edge is written, and kept by moving on, so there is room for one more.
  const std::size_t room = std::count_if(nodes, nodes + network.edges(), is_kept) + 1;
  Network half{network.shape, std::vector<double>(network.shape.slices() + 1),
               std::vector<int>(room), std::vector<int>(room),
               std::vector<double>(network.weights == nullptr ? 0 : room)};
  std::size_t kept = 0;
  for (std::size_t slice = 0; slice < network.shape.slices(); ++slice) {
    executor.poll();
    for (std::size_t edge = network.begin(slice); edge < network.end(slice); ++edge) {
      half.from[kept] = network.from[edge];
      half.to[kept] = network.to[edge];
      if (network.weights != nullptr) half.weights[kept] = network.weights[edge];
      kept += static_cast<std::size_t>(is_kept(nodes[edge]));
    }
    half.offsets[slice + 1] = static_cast<double>(kept);
  }
  half.from.pop_back();
  half.to.pop_back();
  if (!half.weights.empty()) half.weights.pop_back();
  return half;
}

}  // namespace duase
