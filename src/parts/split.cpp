#include "parts/split.h"

#include <cstring>

#include "embedding/active.h"

namespace duase {
namespace {

// The finaliser of SplitMix64, in which every bit of the result depends on every bit given.
std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

std::uint64_t hash_cell(std::uint64_t from, std::uint64_t to, double weight) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &weight, sizeof bits);
  return scramble(scramble(from << 32U | to) ^ bits);
}

}  // namespace

std::vector<Network> split_by_receiver(const NetworkView& network, int parts, Executor& executor) {
  std::vector<Network> shares(parts, Network{network.shape, {0}, {}, {}, {}});
  for (std::size_t slice = 0; slice < network.shape.slices(); ++slice) {
    for (std::size_t edge = network.begin(slice), end = network.end(slice); edge < end; ++edge) {
      if (edge % kEdgesPerTask == 0) executor.poll();
      Network& share = shares[network.receiver(edge) % parts];
      share.from.push_back(network.from[edge]);
      share.to.push_back(network.to[edge]);
      if (network.weights != nullptr) share.weights.push_back(network.weights[edge]);
    }
    for (Network& share : shares) share.offsets.push_back(static_cast<double>(share.from.size()));
  }
  return shares;
}

Outline outline_part(const NetworkView& part, Executor& executor) {
  if (part.edges() == 0) return {};
  ActiveSides active = find_active(part, executor);
  Outline outline{{std::move(active[kLeft].ids), std::move(active[kRight].ids)},
                  part.edges(),
                  part.largest_weight};
  if (part.shape.slices() > 1) return outline;
  for (std::size_t edge = 0; edge < outline.edges; ++edge) {
    if (edge % kEdgesPerTask == 0) executor.poll();
    outline.asymmetry += hash_cell(part.from[edge], part.to[edge], part.weight(edge)) -
                         hash_cell(part.to[edge], part.from[edge], part.weight(edge));
  }
  return outline;
}

}  // namespace duase
