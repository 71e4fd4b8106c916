#include "network/network.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>

#include "core/largest_size.h"
#include "core/simd.h"

namespace duase {
namespace {

bool has_valid_offsets(const NetworkView& network, std::size_t edges) {
  const std::size_t slices = network.shape.slices();
  for (std::size_t slice = 0; slice < slices; ++slice) {
    if (!(network.offsets[slice] <= network.offsets[slice + 1])) return false;
  }
  return network.offsets[0] == 0 && network.offsets[slices] == static_cast<double>(edges);
}

// Checks edges [begin, end) of one slice.
bool has_valid_cells(const NetworkView& network, std::size_t begin, std::size_t end) {
  unsigned faults = 0;
  run_vectorised([&](auto /*width*/) DUASE_INLINE {
    const auto senders = static_cast<unsigned>(network.shape.senders);
    const auto receivers = static_cast<unsigned>(network.shape.receivers);
    const int* const from = network.from;
    const int* const to = network.to;

    unsigned found = 0;
    for_each_in_blocks(begin, end, [&](std::size_t edge) DUASE_INLINE {
      found |= static_cast<unsigned>(from[edge]) - 1 >= senders;
      found |= static_cast<unsigned>(to[edge]) - 1 >= receivers;
    });
    for_each_in_blocks(begin, end - 1, [&](std::size_t edge) DUASE_INLINE {
      found |= from[edge + 1] < from[edge];
      found |= static_cast<unsigned>(from[edge + 1] == from[edge]) &
               static_cast<unsigned>(to[edge + 1] <= to[edge]);
    });
    faults = found;
  });
  return faults == 0;
}

}  // namespace

NetworkView Network::view() const {
  if (weights.empty()) return {shape, offsets.data(), from.data(), to.data()};
  return {shape,     offsets.data(), from.data(),
          to.data(), weights.data(), largest_size(weights.data(), weights.size())};
}

void for_edge_ranges(const NetworkView& network, Executor& executor,
                     const std::function<void(std::size_t, std::size_t, std::size_t)>& task) {
  const double* const offsets_end = network.offsets + network.shape.slices();
  executor.for_ranges(network.edges(), kEdgesPerTask, [&](std::size_t begin, std::size_t end) {
    std::size_t slice = std::upper_bound(network.offsets, offsets_end, static_cast<double>(begin)) -
                        network.offsets - 1;
    for (; begin < end; ++slice) {
      const std::size_t stop = std::min(end, network.end(slice));
      if (stop > begin) task(slice, begin, stop);
      begin = stop;
    }
  });
}

std::optional<NetworkView> checked(NetworkView network, std::size_t edges, Executor& executor) {
  if (!has_valid_offsets(network, edges)) return std::nullopt;
  std::atomic<bool> is_valid{true};
  std::atomic<double> largest{0};
  for_edge_ranges(network, executor, [&](std::size_t slice, std::size_t begin, std::size_t end) {
    // One edge of overlap checks the order across ranges.
    if (begin > network.begin(slice)) --begin;
    const double found =
        network.weights != nullptr ? largest_size(network.weights + begin, end - begin) : 1;
    if (!has_valid_cells(network, begin, end) || !std::isfinite(found)) is_valid = false;
    for (double known = largest; known < found;) largest.compare_exchange_weak(known, found);
  });
  network.largest_weight = largest;
  return is_valid ? std::optional(network) : std::nullopt;
}

}  // namespace duase
