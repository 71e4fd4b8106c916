#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/executor.h"
#include "sampling/sampler.h"

namespace duase {

// The mean squared Frobenius distance of `slices` consecutive blocks from their mean block.
double slice_scatter(const std::vector<double>& positions, std::size_t slices);

struct Replicates {
  int d;
  bool over_times;
  std::uint64_t first_seed;  // replicate r is drawn with first_seed + r, wherever it runs
  std::size_t count;
};

// Draws and embeds each replicate, and returns the scatter of its layers or of its times.
std::vector<double> bootstrap_scatter(const Sampler& sampler, const Replicates& replicates,
                                      Executor& executor);

}  // namespace duase
