#pragma once

#include <vector>

#include "core/executor.h"
#include "network/network.h"

namespace duase {

// All that evening out needs to know of the whole network. The rest is a matter of one cell (a
// sender, a receiver and a layer), so parts of a network that share no cell can be evened apart.
struct Evening {
  double unit;                  // the usual weight
  std::vector<double> volumes;  // of each period, against their mean
  double heavy_ratio;
};

// Writes each edge's weight, in units, over one plus its cell's mean over all the times. Beyond
// `heavy_ratio` times one plus what the cell would hold at that period's volume, a weight grows by
// its logarithm.
void even_out_cells(const NetworkView& network, const Evening& evening, Executor& executor,
                    double* weights);

}  // namespace duase
