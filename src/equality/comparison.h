#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "core/executor.h"
#include "network/network.h"

namespace duase {

// Comparing times is comparing the layers of the transposed unfolding, so both use these words:
//
//                  group   stratum   node       partner
//   over layers    layer   time      sender     receiver
//   over times     time    layer     receiver   sender
//
// A cell is one (node, partner, stratum), and has one value in each group.
struct Comparison {
  Comparison(const Shape& shape, bool over_times)
      : over_times(over_times),
        groups(over_times ? shape.times : shape.layers),
        strata(over_times ? shape.layers : shape.times),
        nodes(over_times ? shape.receivers : shape.senders),
        partners(over_times ? shape.senders : shape.receivers) {}

  bool over_times;
  int groups;
  int strata;
  int nodes;
  int partners;
};

// A network's nonzero values, gathered by node and sorted by partner, stratum and group.
class CellIndex {
 public:
  struct Value {
    int partner;
    std::uint32_t place;  // stratum * groups + group
    double weight;
  };

  struct Cell {
    int partner;
    int stratum;
    const Value* begin;
    const Value* end;
  };

  // What is added up into one cell: nothing, a pair's strata, or those and its two directions.
  enum class Merge : std::uint8_t { kNothing, kStrata, kStrataAndDirections };

  CellIndex(const NetworkView& network, const Comparison& comparison, Executor& executor,
            Merge merge = Merge::kNothing);

  const Comparison& comparison() const { return comparison_; }
  std::size_t group(const Cell& cell, const Value& value) const {
    return value.place - cell.stratum * groups();
  }

  // Visits the cells of `node` that are nonzero in some group.
  template <typename Visit>
  void for_each_cell(std::size_t node, const Visit& visit) const {
    const Value* const last = values_.data() + ends_[node];
    for (const Value* next = values_.data() + starts_[node]; next != last;) {
      const Value* const first = next;
      const std::uint32_t stratum = first->place / groups();
      const std::uint32_t limit = (stratum + 1) * groups();
      while (next != last && next->partner == first->partner && next->place < limit) ++next;
      visit(Cell{first->partner, static_cast<int>(stratum), first, next});
    }
  }

 private:
  std::uint32_t groups() const { return static_cast<std::uint32_t>(comparison_.groups); }

  Comparison comparison_;
  std::vector<std::size_t> starts_;
  std::vector<std::size_t> ends_;
  Buffer<Value> values_;
};

// The mean of the groups: nodes send to partners, in one layer, with a time for each stratum.
Network mean_of_groups(const CellIndex& index, Executor& executor);

inline std::uint64_t scrambled(std::uint64_t key) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15U;
  std::uint64_t hash = (key + 1) * kGoldenRatio;
  hash ^= hash >> 32U;
  return hash * kGoldenRatio;
}

// Which of two fixed halves a node, counted from 0, is in. No regular order of the nodes is
// followed.
inline bool is_held_out(std::size_t node) { return scrambled(node) >> 63U != 0; }

// The edges of the nodes that are not held out.
Network training_half(const NetworkView& network, const Comparison& comparison, Executor& executor);

}  // namespace duase
