#pragma once

#include <vector>

#include "core/executor.h"
#include "equality/comparison.h"

namespace duase {

// Q = sum over groups k of |(A_k - mean of the A_k) W|^2, with its exact mean and variance when
// each cell's values are shuffled among the groups.
struct ShuffleMoments {
  double statistic = 0;
  double mean = 0;
  double variance = 0;
  double third_bound = 0;  // for a directed network, at least the third central moment
};

// W, as R's partners x d x strata array of positions, and a factor for each of its d dimensions.
struct Directions {
  const double* positions;
  std::vector<double> scales;
};

// In an undirected network the two directions of a pair are shuffled together. With `held_out`,
// only the cells that training_half() has not seen, in either direction, are used.
ShuffleMoments shuffle_moments(const CellIndex& index, const Directions& directions, bool directed,
                               bool held_out, Executor& executor);

}  // namespace duase
