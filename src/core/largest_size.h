#pragma once

#include <cstddef>

namespace duase {

// The largest absolute value, which is not finite if any value is not.
double largest_size(const double* values, std::size_t count);

}  // namespace duase
