#pragma once

#include <functional>
#include <optional>

#include "embedding/decomposition.h"
#include "network/presence.h"

namespace duase {

// The number of dimensions wanted, given a rough decomposition of the matrix as it stands.
using DimensionRule = std::function<int(Decomposition&)>;

// Makes the matrix of an adjacency_problem() hold, where a sender is absent, the values of a least
// squares fit to the observed cells, in at most `most` dimensions. The solver then treats it like
// any other. If no cell is unobserved, the problem stays as it is.
// Returns 0 if the fit settled, and otherwise its last move, against its size. If the rule last saw
// the final matrix, decomposed with `options`, that is left in `survey`.
double fill_absent_cells(Problem& problem, const Presence& senders, int most,
                         const DimensionRule& rule, const SolverOptions& options,
                         std::optional<Decomposition>& survey, Executor& executor);

}  // namespace duase
