#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"
#include "network/network.h"

namespace duase {

// The mean squared Frobenius distance of the slices from their mean.
double slice_scatter(const Positions& positions);

struct Replicates {
  int d;
  bool over_times;
  std::uint64_t first_seed;  // replicate r is drawn with first_seed + r, wherever it runs
  std::size_t count;
};

using DrawNetwork = std::function<Network(std::uint64_t seed, Executor&)>;

// Draws and embeds each replicate, and returns the scatter of its layers or of its times.
std::vector<double> bootstrap_scatter(const DrawNetwork& draw, const Replicates& replicates,
                                      Executor& executor);

}  // namespace duase
