#include "series/even_cells.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "network/code_table.h"

namespace duase {
namespace {

// A task finds its senders in every period by bisection, which must not outweigh its edges.
constexpr std::size_t kLeastEdgesPerSearch = 64;
// The table of so many cells fits in cache.
constexpr std::size_t kEdgesPerStripe = 1 << 15;

// The edges of the senders [first, last) in one layer.
struct Stripe {
  int layer;
  int first;
  int last;
};

std::vector<Stripe> cut_stripes(const NetworkView& network) {
  const Shape& shape = network.shape;
  const std::size_t wanted = std::max(kEdgesPerStripe, kLeastEdgesPerSearch * shape.times);
  std::vector<Stripe> stripes;
  for (int layer = 0; layer < shape.layers; ++layer) {
    std::size_t edges = 0;
    for (int time = 0; time < shape.times; ++time) {
      edges += network.end(shape.slice(layer, time)) - network.begin(shape.slice(layer, time));
    }
    const std::size_t count = divide_up(edges, wanted);
    for (std::size_t stripe = 0; stripe < count; ++stripe) {
      stripes.push_back({layer, static_cast<int>(shape.senders * stripe / count),
                         static_cast<int>(shape.senders * (stripe + 1) / count)});
    }
  }
  return stripes;
}

// Calls visit(time, edge) for the edges of a stripe.
template <typename Visit>
void for_stripe_edges(const NetworkView& network, const Stripe& stripe, const Visit& visit) {
  for (int time = 0; time < network.shape.times; ++time) {
    const std::size_t slice = network.shape.slice(stripe.layer, time);
    const int* end = network.from + network.end(slice);
    const int* from = std::upper_bound(network.from + network.begin(slice), end, stripe.first);
    for (; from < end && *from <= stripe.last; ++from) visit(time, from - network.from);
  }
}

}  // namespace

void even_out_cells(const NetworkView& network, const Evening& evening, Executor& executor,
                    double* weights) {
  const std::vector<Stripe> stripes = cut_stripes(network);
  const auto size_of = [&](std::size_t edge) {
    return std::abs(network.weight(edge)) / evening.unit;
  };
  executor.for_each(stripes.size(), [&](std::size_t index) {
    CodeTable table;
    std::vector<int> cells;
    std::vector<double> sums;
    for_stripe_edges(network, stripes[index], [&](int, std::size_t edge) {
      const auto sender = static_cast<std::uint64_t>(network.sender(edge));
      cells.push_back(table.code(sender * network.shape.receivers + network.receiver(edge)) - 1);
      if (cells.back() == static_cast<int>(sums.size())) sums.push_back(0);
      sums[cells.back()] += size_of(edge);
    });
    auto cell = cells.begin();
    for_stripe_edges(network, stripes[index], [&](int time, std::size_t edge) {
      const double mean = sums[*cell++] / network.shape.times;
      const double heavy = evening.heavy_ratio * (1 + mean * evening.volumes[time]);
      double size = size_of(edge);
      if (size > heavy) size = heavy + heavy * std::log(size / heavy);
      weights[edge] = std::copysign(size / (1 + mean), network.weight(edge));
    });
  });
}

}  // namespace duase
