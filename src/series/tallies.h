#pragma once

#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"
#include "linalg/dense.h"
#include "network/network.h"

namespace duase {

// Sums over the edges of each period, from which the series of a network are made. Weights count
// by their size unless it says otherwise.

// The weight and the squared weight of each slice: a slices x 2 matrix.
Matrix slice_sums(const NetworkView& network, Executor& executor);

// A node with so many edges in a layer, both from 0. Layer -1 is all layers together.
struct Busy {
  int node;
  int layer;
  int edges;
};

// Those with `least` edges or more.
std::vector<Busy> busy_nodes(const NetworkView& network, bool as_sender, int least,
                             Executor& executor);

// Nodes on one side, each in one layer or in all of them: by layer first, and in all of them last.
struct Followed {
  bool as_sender;
  std::vector<int> nodes;   // from 0
  std::vector<int> layers;  // from 0; -1 is all layers together
};

// Their weights: times x followed.
Matrix node_weights(const NetworkView& network, const Followed& followed, Executor& executor);

// For distinct `nodes`, the sum over their edges of the signed weight times the other end's row in
// the `basis`, which has a slice for each layer: times x (nodes x d).
Matrix node_places(const NetworkView& network, bool as_sender, const std::vector<int>& nodes,
                   const Positions& basis, Executor& executor);

// U' A V for the slices of some `layers`, with signed weights: times x (d x d x layers).
// The bases are d x nodes.
Matrix block_weights(const NetworkView& network, const std::vector<int>& layers, int d,
                     const double* senders, const double* receivers, Executor& executor);

}  // namespace duase
