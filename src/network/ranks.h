#pragma once

#include <cstddef>
#include <vector>

#include "network/network.h"

namespace duase {

// The absolute weights that have these `ranks`, counted from 0 at the smallest.
std::vector<double> ranked_sizes(const NetworkView& network, const std::vector<std::size_t>& ranks);

// 0 if there is no edge.
double median_size(const NetworkView& network);

}  // namespace duase
