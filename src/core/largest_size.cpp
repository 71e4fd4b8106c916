#include "core/largest_size.h"

#include <cstdint>

#include "core/simd.h"

namespace duase {

double largest_size(const double* values, std::size_t count) {
  // The bits of a double, without its sign, are in the order of its size.
  std::int64_t top_bits = 0;
  run_vectorised([&](auto /*width*/) DUASE_INLINE {
    std::int64_t top = 0;
    for_each_in_blocks(0, count, [&](std::size_t index) DUASE_INLINE {
      std::int64_t bits = 0;
      load(bits, values + index);
      bits &= INT64_MAX;
      top = bits > top ? bits : top;
    });
    top_bits = top;
  });
  double largest = 0;
  store(top_bits, &largest);
  return largest;
}

}  // namespace duase
