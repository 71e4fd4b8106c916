#pragma once

#include <functional>
#include <vector>

#include "embedding/problem.h"
#include "linalg/tall.h"

namespace duase {

// What the leading dimensions leave of an unfolding's rows and columns. Norms come in pairs: of
// rows, then of columns.
struct ResidualNorms {
  // After 0, ..., count dimensions, the largest norm.
  std::vector<double> largest;
  // For each dimension, the root mean square of the norms that those before it leave, weighted by
  // the squares of its singular vector.
  std::vector<double> local;
  // For each dimension, about what it would add to its value if the diagonal held the fit of those
  // before it. Zero unless asked for.
  std::vector<double> diagonal;
  // The side with fewer rows (0) or columns (1): their whole norms, and a view of the singular
  // vectors, which lasts as long as the decomposition.
  int short_side = 0;
  std::vector<double> short_norms;
  Columns short_vectors;
};

// Of each active row and column of the problem's matrix, divided by `unit`.
SideValues sums_of_squares(const NetworkView& network, const Problem& problem, double unit,
                           Executor& executor);

// The same, from wherever the edges are.
using SumsOfSquares = std::function<SideValues(double unit)>;

}  // namespace duase
