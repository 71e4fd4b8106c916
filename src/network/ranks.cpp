#include "network/ranks.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/buffer.h"

namespace duase {

std::vector<double> ranked_sizes(const NetworkView& network,
                                 const std::vector<std::size_t>& ranks) {
  const std::size_t count = network.edges();
  const Buffer<double> sizes(count);
  for (std::size_t edge = 0; edge < count; ++edge) sizes[edge] = std::abs(network.weight(edge));
  double* rest = sizes.data();
  double* const end = rest + count;
  for (const std::size_t rank : std::set(ranks.begin(), ranks.end())) {
    double* const place = &sizes[rank];
    place == rest ? std::iter_swap(rest, std::min_element(rest, end))
                  : std::nth_element(rest, place, end);
    rest = place + 1;
  }
  std::vector<double> found(ranks.size());
  for (std::size_t at = 0; at < ranks.size(); ++at) found[at] = sizes[ranks[at]];
  return found;
}

double median_size(const NetworkView& network) {
  const std::size_t count = network.edges();
  if (count == 0) return 0;
  const std::vector<double> middle = ranked_sizes(network, {(count - 1) / 2, count / 2});
  return middle[0] + (middle[1] - middle[0]) / 2;
}

}  // namespace duase
