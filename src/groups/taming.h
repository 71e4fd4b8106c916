#pragma once

#include <vector>

#include "core/executor.h"
#include "network/network.h"
#include "network/totals.h"

// What R/cluster-views.R does to a network before groups are sought in it.
namespace duase {

// Sums of the weights' sizes, in units of the largest, after outliers have been cut down.
struct Activity {
  double unit;  // the median size
  NodeTotals nodes;
  std::vector<double> slices;
};

// A huge weight would make its nodes seem busy enough to explain it. So a cell counts for at most
// `cell_share` of the rest of its quieter node's activity, though never for less than the median.
// This is done twice, since one outlier can shelter another.
Activity modest_activity(const NetworkView& network, double cell_share, Executor& executor);

// Writes log(1 + size / unit) u / log(1 + u) for each edge, with its sign unless all are negative.
// Here u - 1 is the product of the `expected` values of its two nodes and its slice, in units.
void tame_by_activity(const NetworkView& network, const Activity& expected, Executor& executor,
                      double* weights);

// The network in which each node's loop in a slice is its weight there, the mean of sent and
// received, over that time's `others`. Loops whose size is not above `least` are left out.
Network with_mean_loops(const NetworkView& network, const std::vector<double>& others, double least,
                        Executor& executor);

}  // namespace duase
