#pragma once

#include <algorithm>
#include <optional>

#include "core/simd.h"
#include "svd/operator.h"

namespace duase {

constexpr int kWideLanes = 4;

// More lanes save products, but lengthen the basis and push the panels out of the cache.
inline int choose_lanes(std::size_t cells, std::size_t short_rows) {
  constexpr std::size_t kFewestCells = 1 << 17;
  constexpr std::size_t kFewestCellsPerRow = 64;
  constexpr std::size_t kMostRows = 1 << 17;
  const bool is_wide = vector_width() >= kWideLanes && short_rows <= kMostRows &&
                       cells >= std::max(kFewestCells, kFewestCellsPerRow * short_rows);
  return is_wide ? kWideLanes : kFewestLanes;
}

// What a caller may fix of an unfolding, so that several agree. The rest follows its shape.
struct Layout {
  std::optional<int> lanes;  // kFewestLanes or kWideLanes
  std::optional<Side> short_side;
};

}  // namespace duase
