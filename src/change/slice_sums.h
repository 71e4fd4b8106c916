#pragma once

#include <cstddef>
#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"

namespace duase {

// Each slice's root mean square row length.
std::vector<double> slice_sizes(const Positions& positions, Executor& executor);

// Adds each squared entry to its place in a nodes x d matrix and in a slices x d matrix.
void add_squares(const Positions& positions, Executor& executor, double* by_node, double* by_slice);

// Adds sum_t weights[t] Y_t to a nodes x d matrix.
void combine_slices(const Positions& positions, const double* weights, Executor& executor,
                    double* combined);

}  // namespace duase
