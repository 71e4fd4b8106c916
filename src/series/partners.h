#pragma once

#include <vector>

#include "core/executor.h"
#include "linalg/dense.h"

namespace duase {

// Some nodes of one side. Their series are borrowed, each as long as the `periods`.
struct NodePlaces {
  std::size_t periods;
  std::vector<const double*> shares;  // of the volume, for each node
  std::vector<const double*> places;  // for each dimension in turn, each node's position
  Matrix usual;                       // nodes x d: the mean positions
  std::vector<double> levels;         // and the mean shares, all positive
  Matrix basis;                       // orthonormal, of `usual` over the roots of the `levels`
};

// Writes the `places` but for what follows from each node's own share, and then but for what a
// regression on the `usual` positions explains, with variances in proportion to the `levels`.
void partner_series(const NodePlaces& nodes, Executor& executor, double* series);

}  // namespace duase
