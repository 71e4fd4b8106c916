#pragma once

#include <cstddef>

namespace duase {

// The largest eigenvalue of a symmetric size x size matrix, which is overwritten. A long series
// needs one for each of a million pairs, so this finds that value alone and allocates nothing.
// Eigen's solver takes three times as long, at sizes from 2 to 20.
double largest_eigenvalue(double* matrix, std::size_t size);

}  // namespace duase
