#pragma once

#include "network/network.h"

namespace duase {

// The chance that a cell is carried over unchanged from one time to the next, and not drawn anew.
// If it is p, the cells that differ at a lag of l are in proportion to 1 - p^l whatever their
// means, so p is the ratio of those at lags 2 and 1, less one. It is 0 with fewer than three times.
double persistence(const NetworkView& network, Executor& executor);

}  // namespace duase
