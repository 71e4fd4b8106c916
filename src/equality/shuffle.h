#pragma once

#include <cstdint>

#include "core/executor.h"
#include "equality/comparison.h"
#include "network/network.h"

namespace duase {

// The network with each cell's values dealt at random among the groups, and the two directions of
// an undirected pair dealt alike. Nodes send to partners, groups are layers and strata are times.
Network shuffled_network(const CellIndex& index, bool directed, std::uint64_t seed,
                         Executor& executor);

}  // namespace duase
