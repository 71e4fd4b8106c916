#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "embedding/active.h"

namespace duase {

// Cells of one row that are stored together.
struct Run {
  std::uint32_t row;
  std::uint32_t length;  // without any padding
};

// Writes a run for each of the rows, in order of how many groups of kGroup cells it needs. The
// processor then foresees where the loop over each run ends.
template <std::size_t kGroup>
void list_runs_by_length(Range rows, const std::size_t* lengths, Run* runs) {
  // Beyond this, one wrongly foreseen branch is little beside the run.
  constexpr std::size_t kMostGroups = 64;
  const auto groups = [&](std::size_t row) {
    return std::min(divide_up(lengths[row], kGroup), kMostGroups);
  };
  std::array<std::size_t, kMostGroups + 2> next{};
  for (std::size_t row = rows.begin; row < rows.end; ++row) ++next[groups(row) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    runs[next[groups(row)]++] = {static_cast<std::uint32_t>(row),
                                 static_cast<std::uint32_t>(lengths[row])};
  }
}

}  // namespace duase
