#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "network/network.h"

namespace duase {

// Networks of the same shape that add up to this one. Receivers are dealt to them in turn.
std::vector<Network> split_by_receiver(const NetworkView& network, int parts, Executor& executor);

// All that must be known of a part of an unfolding to multiply with it from afar.
struct Outline {
  std::array<std::vector<std::uint32_t>, 2> ids;  // as in its ActiveSides
  std::size_t edges = 0;
  double magnitude = 0;
  // For a single slice, a hash of its cells less that of its transpose's. These add up to zero over
  // the parts of a symmetric matrix, and over those of any other one time in 2^64.
  std::uint64_t asymmetry = 0;
};

Outline outline_part(const NetworkView& part, Executor& executor);

}  // namespace duase
