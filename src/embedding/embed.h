#pragma once

#include <array>
#include <vector>

#include "embedding/positions.h"
#include "network/network.h"

namespace duase {

// Owns the arrays of Positions.
struct OwnedPositions {
  std::size_t nodes = 0;
  int d = 0;
  std::vector<double> offsets;
  std::vector<int> row_nodes;
  std::vector<double> values;

  Positions view() const {
    return {nodes, d, offsets.size() - 1, offsets.data(), row_nodes.data(), values.data()};
  }
};

struct Embedding {
  std::vector<double> values;
  std::array<OwnedPositions, 2> sides;  // left, then right
};

// DUASE in one call. A network with no edges is an Error.
Embedding embed(const NetworkView& network, int d, double tol, Executor& executor);

}  // namespace duase
