#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"
#include "network/presence.h"

namespace duase {

enum class Norm : std::uint8_t { kSpectral, kFrobenius, kTwoToInfinity, kEachColumn };

struct DistanceOptions {
  Norm norm = Norm::kSpectral;
  const double* scales = nullptr;  // one for each slice
  const double* basis = nullptr;   // d x columns; null means the identity
  std::size_t columns = 0;
  // columns x columns x slices: each slice's mean noise covariance, to subtract. May be null.
  const double* noise = nullptr;
  // If not null, two slices are compared on the nodes present in both, or by their mean positions
  // if there are none.
  const Presence* presence = nullptr;
};

// Writes the norm of (scale_t Y_t - scale_s Y_s) basis for every t > s, in the order of R's `dist`.
// The spectral and Frobenius norms are divided by the square root of the number of nodes.
// kEachColumn writes the Frobenius distances of one column after those of another.
void slice_distances(const Positions& positions, const DistanceOptions& options, Executor& executor,
                     double* distances);

// The product with x of the square matrix of (distance / unit)^2, which is never formed.
std::vector<double> times_squared_distances(const double* distances, double unit,
                                            const std::vector<double>& x, Executor& executor);

}  // namespace duase
