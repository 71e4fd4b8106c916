#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "network/network.h"

namespace duase {

// The times from `begin` up to `end`, counted from 0.
struct Stay {
  int begin;
  int end;
};

// When each node of one side exists. A node's stays are in order and do not overlap.
struct Presence {
  std::vector<std::size_t> starts;  // of each node among the stays, and the end of the last
  std::vector<Stay> stays;

  struct Stays {
    const Stay* first;
    const Stay* last;
    const Stay* begin() const { return first; }
    const Stay* end() const { return last; }
  };

  std::size_t nodes() const { return starts.size() - 1; }
  Stays of(std::size_t node) const {
    return {stays.data() + starts[node], stays.data() + starts[node + 1]};
  }
  bool contains(std::size_t node, int time) const;
};

// The first edge whose sender or receiver is absent at its time.
std::optional<std::size_t> find_absent_edge(const NetworkView& network, const Presence& senders,
                                            const Presence& receivers, Executor& executor);

// Each node with an edge at each time, once. `ends` are the network's `from`, `to` or both.
struct Sightings {
  std::vector<int> nodes;  // counted from 1, as in R
  std::vector<int> times;  // likewise
};
Sightings find_sightings(const NetworkView& network, const std::vector<const int*>& ends,
                         Executor& executor);

}  // namespace duase
