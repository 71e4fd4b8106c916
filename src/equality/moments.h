#pragma once

#include "core/executor.h"
#include "equality/comparison.h"
#include "equality/deviations.h"
#include "equality/directions.h"

namespace duase {

// Q is a weighted sum over rows and groups of |sum over the row's cells of deviation *
// direction|^2. These are its exact moments when each cell's values are shuffled among groups of
// equal exposure. The mean also holds for any other independent cells whose deviations have mean
// zero.
struct ShuffleMoments {
  double excess = 0;  // Q less its mean
  double mean = 0;
  double variance = 0;
  double seen_variance = 0;  // with each cell's groups as dependent as they are seen to be
  double third_bound = 0;    // for a directed network, at least the third central moment
};

// Each node is a row. In an undirected network the two directions of a pair are shuffled together.
// With `held_out`, only the cells that training_half() has not seen, in either direction, are used.
ShuffleMoments pattern_moments(const CellIndex& index, const Exposure& exposure,
                               const Directions& directions, bool directed, bool held_out,
                               Executor& executor);

// All cells are one row, with one direction, so Q is the scatter of the groups' totals.
ShuffleMoments volume_moments(const CellIndex& index, const Exposure& exposure, Executor& executor);

}  // namespace duase
