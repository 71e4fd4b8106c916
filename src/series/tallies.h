#pragma once

#include <vector>

#include "core/executor.h"
#include "linalg/dense.h"
#include "network/network.h"

namespace duase {

// Sums over the edges of each period, from which the series of a network are made. Weights count
// by their size unless it says otherwise.

// The weight and the squared weight of each slice: a slices x 2 matrix.
Matrix slice_sums(const NetworkView& network, Executor& executor);

// One node, as a sender or as a receiver, in one layer or in all of them.
struct Tallied {
  std::vector<int> nodes;   // from 0
  std::vector<int> layers;  // from 0; -1 is all layers together
  std::vector<int> edges;   // how many it has in all periods
  Matrix weights;           // times x count
};

// The weight in each period of every node, and every node in one layer, with `least` edges or
// more. `least` is raised until there are at most `most` of them.
Tallied node_weights(const NetworkView& network, bool as_sender, int least, std::size_t most,
                     Executor& executor);

// U' A V for the slices of some `layers`, with signed weights: times x (d x d x layers).
// The bases are d x nodes.
Matrix block_weights(const NetworkView& network, const std::vector<int>& layers, int d,
                     const double* senders, const double* receivers, Executor& executor);

}  // namespace duase
