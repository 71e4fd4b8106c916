#pragma once

#include <array>
#include <vector>

#include "network/network.h"

namespace duase {

// How many cells differ at lags of 1 and of 2 among these `times`, over the same stretch.
std::array<double, 2> cell_changes(const NetworkView& network, const std::vector<int>& times,
                                   Executor& executor);

}  // namespace duase
