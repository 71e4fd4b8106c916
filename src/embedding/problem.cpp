#include "embedding/problem.h"

#include <algorithm>
#include <atomic>

#include "core/error.h"
#include "embedding/unfolding.h"

namespace duase {
namespace {

// In a symmetric slice, the edges into a node arrive in the order of the edges out of it.
bool is_symmetric_slice(const NetworkView& network, std::size_t slice) {
  const std::size_t end = network.end(slice);
  std::vector<std::size_t> next_out(network.shape.senders, end);
  for (std::size_t edge = end; edge-- > network.begin(slice);)
    next_out[network.sender(edge)] = edge;
  for (std::size_t edge = network.begin(slice); edge < end; ++edge) {
    const std::size_t mirror = next_out[network.receiver(edge)]++;
    if (mirror >= end || network.from[mirror] != network.to[edge] ||
        network.to[mirror] != network.from[edge] ||
        network.weight(mirror) != network.weight(edge)) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool has_symmetric_slices(const NetworkView& network, Executor& executor) {
  std::atomic<bool> symmetric{network.shape.senders == network.shape.receivers};
  executor.for_each(network.shape.slices(), [&](std::size_t slice) {
    if (symmetric && !is_symmetric_slice(network, slice)) symmetric = false;
  });
  return symmetric;
}

NetworkView stacked(NetworkView network, Side side) {
  const auto slices = static_cast<int>(network.shape.slices());
  network.shape.layers = side == kLeft ? slices : 1;
  network.shape.times = side == kLeft ? 1 : slices;
  return network;
}

void check_embeddable(std::size_t edges, double largest_weight) {
  if (edges == 0) throw Error("The network has no edges, so there is nothing to embed.");
  if (largest_weight < 1e-250 || largest_weight > 1e250) {
    throw Error("The largest weight must lie between 1e-250 and 1e250. Rescale the weights.");
  }
}

Problem adjacency_problem(const NetworkView& network, Executor& executor, const Layout& layout) {
  check_embeddable(network.edges(), network.largest_weight);
  Problem problem;
  problem.active = find_active(network, executor);
  const auto unfold = is_dense(network, problem.active)              ? dense_unfolding
                      : needs_tiles(network, problem.active, layout) ? tiled_unfolding
                                                                     : sparse_unfolding;
  problem.matrix = unfold(network, problem.active, layout, executor);
  problem.is_symmetric = network.shape.slices() == 1 && has_symmetric_slices(network, executor);
  return problem;
}

}  // namespace duase
