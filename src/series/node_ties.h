#pragma once

#include <optional>
#include <vector>

#include "core/executor.h"
#include "linalg/dense.h"
#include "network/network.h"
#include "network/presence.h"

namespace duase {

// Some nodes of one side, and what to note about each of their edges.
struct TieQuestion {
  bool as_sender;
  std::vector<int> nodes;      // from 0, each once
  Matrix basis;                // d x partners
  std::vector<int> layers;     // those whose share is followed, from 0
  std::vector<double> scales;  // of each period's weights, all positive
  // Both or neither.
  std::optional<Presence> own;
  std::optional<Presence> partners;

  int features() const { return 1 + basis.rows() + static_cast<int>(layers.size()); }
};

// How each node's edges differ from its usual ones, in units of the period's scale. Usual is each
// cell's mean over the periods in which both of its ends are present, so partners who come and go
// move nothing. A node has one series for each feature. The first is its total weight. The rest
// are its weight along the basis and in the layers, less what follows from that total. The totals
// of all the nodes come first, and then the rest, node by node. The arrays are borrowed.
struct TieSeries {
  double* values;    // times x series; zero where a node is absent
  double* sampling;  // likewise: the sum of the squares of what each edge adds to a value
  double* floors;    // for each series: the largest of those squares; zero if nothing can vary
  // Likewise: the excess kurtosis that single cells give a step from one period to the
  // next, times the share of the sampling squares that lasts over a step. It is large if a series
  // wanders by a few jumps at a time.
  double* lumps;
};

void tally_ties(const NetworkView& network, const TieQuestion& question, Executor& executor,
                const TieSeries& series);

}  // namespace duase
