#pragma once

#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"
#include "linalg/dense.h"
#include "network/network.h"

namespace duase {

// The receivers that have an edge at one time, or the senders that have one in a layer.
struct PartnerMeans {
  std::vector<int> nodes;       // increasing, from 1
  Matrix points;                // nodes x d: the mean of their partners' rows
  std::vector<double> weights;  // their effective numbers of edges
};

// For each time or layer. The `partners` have one slice, or one for each layer or time. Unless
// `by_own_activity`, a node's sum is divided as the mean node's is, and so keeps its size.
std::vector<PartnerMeans> partner_means(const NetworkView& network, bool by_time,
                                        const Positions& partners, bool by_own_activity,
                                        Executor& executor);

}  // namespace duase
