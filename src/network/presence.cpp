#include "network/presence.h"

#include <algorithm>

namespace duase {

bool Presence::contains(std::size_t node, int time) const {
  const Stays own = of(node);
  const Stay* const stay =
      std::partition_point(own.first, own.last, [&](const Stay& s) { return s.end <= time; });
  return stay != own.last && stay->begin <= time;
}

std::optional<std::size_t> find_absent_edge(const NetworkView& network, const Presence& senders,
                                            const Presence& receivers, Executor& executor) {
  for (std::size_t slice = 0; slice < network.shape.slices(); ++slice) {
    executor.poll();
    const auto time = static_cast<int>(slice / network.shape.layers);
    for (std::size_t edge = network.begin(slice), end = network.end(slice); edge < end; ++edge) {
      if (!senders.contains(network.sender(edge), time) ||
          !receivers.contains(network.receiver(edge), time)) {
        return edge;
      }
    }
  }
  return std::nullopt;
}

Sightings find_sightings(const NetworkView& network, const std::vector<const int*>& ends,
                         Executor& executor) {
  const Shape& shape = network.shape;
  Sightings found;
  std::vector<int> last_seen(1 + std::max(shape.senders, shape.receivers));
  for (int time = 1; time <= shape.times; ++time) {
    executor.poll();
    const std::size_t last = network.begin(shape.slice(0, time));
    for (const int* const nodes : ends) {
      for (std::size_t edge = network.begin(shape.slice(0, time - 1)); edge < last; ++edge) {
        if (last_seen[nodes[edge]] == time) continue;
        last_seen[nodes[edge]] = time;
        found.nodes.push_back(nodes[edge]);
        found.times.push_back(time);
      }
    }
  }
  return found;
}

}  // namespace duase
