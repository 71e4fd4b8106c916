#pragma once

#include <memory>

#include "embedding/active.h"
#include "embedding/layout.h"

namespace duase {

// A matrix to embed, and which node and slice each of its rows and columns stands for.
struct Problem {
  ActiveSides active;
  std::unique_ptr<Operator> matrix;
  bool is_symmetric = false;
  // What the rows and columns of the unfolding were multiplied by; empty if by nothing.
  SideValues scales;
  // The sums of squares that fill_absent_cells() added, in the solver's unit; empty if none.
  SideValues filled_squares;
};

Problem adjacency_problem(const NetworkView& network, Executor& executor,
                          const Layout& layout = {});
// From an adjacency `problem`, whose weights must pass check_laplacian_weights().
Problem laplacian_problem(Problem problem, Executor& executor);
Problem omnibus_problem(const NetworkView& network, Executor& executor);

// Both throw an Error for a network that cannot be embedded.
void check_embeddable(std::size_t edges, double largest_weight);
void check_laplacian_weights(const NetworkView& network);

// The same slices, all stacked on one side of the unfolding.
NetworkView stacked(NetworkView network, Side side);

// Whether every slice equals its transpose.
bool has_symmetric_slices(const NetworkView& network, Executor& executor);

}  // namespace duase
