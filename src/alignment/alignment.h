#pragma once

#include <vector>

#include "core/executor.h"
#include "linalg/dense.h"

namespace duase {

// A borrowed nodes x d x slices array, as users give and get them. Here it stands for its slices
// stacked into one tall matrix.
struct SliceArray {
  const double* values = nullptr;
  std::size_t nodes = 0;
  int d = 0;
  std::size_t slices = 0;

  const double* column(std::size_t axis, std::size_t slice) const {
    return values + nodes * (axis + d * slice);
  }
};

// Maps that turn any X and Y into U S^1/2 and V S^1/2, where X Y' = U S V'. They have as many
// columns as X Y' has rank, and at least one.
struct Balance {
  Matrix left;
  Matrix right;
};

Balance balance(const SliceArray& left, const SliceArray& right, Executor& executor);

// The W with orthonormal rows that minimises the sum over the sides of |from W - onto|^2.
// It has as many columns as the wider of the two, and the narrower counts as padded with zeros.
Matrix procrustes(const std::vector<SliceArray>& from, const std::vector<SliceArray>& onto,
                  Executor& executor);

// Fills a nodes x map.columns() x slices array.
void transform(const SliceArray& positions, const Matrix& map, double* result, Executor& executor);

// Fills a nodes x slices matrix with the distances between rows, for arrays of one size.
void row_distances(const SliceArray& a, const SliceArray& b, double* distances, Executor& executor);

}  // namespace duase
